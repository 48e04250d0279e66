"""A language's profile, from ``profiles/<code>.toml``. Every key is optional.

Words are in lower case, with straight apostrophes.
"""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

PROFILES = Path(__file__).with_name("profiles")


@dataclass(frozen=True, slots=True, kw_only=True)
class Profile:
    # Spelling
    lemma_dictionary: str = ""
    """simplemma's code for the language, where that is not ours."""
    letters: Mapping[str, str] = field(default_factory=dict)
    """Letters that are replaced before lower-casing: I by ı in Turkish, ţ by ț in Romanian."""
    respellings: Sequence[Sequence[str]] = ()
    """Regular expressions and their replacements, tried on words that the dictionary lacks."""
    contractions: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Written forms and the words that they stand for. An elided form keeps its apostrophe."""
    abbreviations: Sequence[str] = ()
    """Titles and the like, with their capitals, whose full stop ends no sentence."""
    dotted_ordinals: bool = False
    """Whether a full stop after a number, before a small letter, makes it an ordinal."""
    capitalised_nouns: bool = False

    # Word order
    verb_last: bool = False
    """Whether a dictionary lists the verb after the rest of its expression."""
    free_order: bool = False
    """Whether the rest stands as freely before the verb as after it."""
    listed_as_written: bool = False
    """Whether a headword keeps the text's order, because the verb cannot be told surely."""
    reach: int = 5
    """How many words may stand between a verb and the rest."""

    # Word classes
    infinitives: Sequence[str] = ()
    """The endings of verb lemmas."""
    infinitive_markers: Sequence[str] = ()
    """What a list may put before a verb: *to* give up."""
    light_verbs: Sequence[str] = ()
    auxiliaries: Sequence[str] = ()
    articles: Sequence[str] = ()
    prepositions: Sequence[str] = ()
    conjunctions: Sequence[str] = ()
    """Words that open another clause."""
    impersonal_subjects: Sequence[str] = ()
    """An idiom that opens with one is listed with its verb conjugated: *il faut*."""
    possessives: Sequence[str] = ()
    cited_possessives: Sequence[str] = ()
    """Those that stand for any possessive in an entry."""
    slots: Sequence[str] = ()
    """What dictionaries write for an open place, in one word or two."""
    reflexives: Mapping[str, Mapping[str, Sequence[str]]] = field(default_factory=dict)
    """For each cited reflexive, its forms. A form that is also a plain pronoun lists what shows
    that it agrees with the verb: words near it, or endings of the finite verb, as in ``-mos``."""
    reflexive_headword: Sequence[Sequence[str]] = ()
    """Regular expressions that make a reflexive's headword of a verb; the first to match serves."""
    clitics: Sequence[str] = ()
    """Pronouns and negations that move around the verb."""
    enclitics: Sequence[str] = ()
    """Those that are written on the verb with no hyphen."""
    hosts: Sequence[str] = ()
    """The endings of the verb forms that usually take them: the infinitive's first."""
    particles: Sequence[str] = ()
    separable: bool = False
    """Whether a verb and its particle are listed, and often written, as one word."""
    prefixes: Sequence[str] = ()
    """Particles that are also inseparable prefixes, and so count only when they stand apart."""
    infixes: Sequence[str] = ()
    """What may stand between a particle and its verb: ab*zu*geben."""
    particles_close_clause: bool = False
    """Whether a separated particle comes last, so that one before a noun is a preposition."""
    particle_lead: int = 0
    """How many places before its verb a separated particle may stand."""


@cache
def profile(language: str) -> Profile:
    path = PROFILES / f"{language}.toml"
    return Profile(**tomllib.loads(path.read_text("utf-8"))) if path.exists() else Profile()
