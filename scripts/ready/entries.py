"""Merging a language's dictionaries into one list, without names and junk."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from phraseme import Entry
from phraseme.categories import is_verbal
from phraseme.lexicon.entries import identity
from phraseme.lexicon.members import EntryParser, Member, Role, Unmatchable
from phraseme.lexicon.morphology import WordClass
from phraseme.text.lemmas import lemmatizer, regular
from scripts.ready import texts

SOURCES = (
    "wiktionary",
    "wiktionary-idioms",
    "dewiktionary-idioms",
    "wikdict",
    "wikt2015",
    "wiktionary-reflexive",
    "words",
    "dewiktionary",
    "frwiktionary",
    "oewn",
    "softcatala",
    "opentaal",
    "review",
    "corpus",
    "propbank",
    "lemmas",
    "wikt2015-trans",
    "wikdict-trans",
)
"""In the order in which their spellings, parts of speech and glosses are trusted."""

CATEGORIES = {"noun": "NID", "adj": "AdjID", "adv": "AdvID", "adverb": "AdvID", "verb": "VID"}
CATEGORIES |= {"prep": "AdpID", "postp": "AdpID", "conj": "ConjID", "det": "DetID", "num": "DetID"}
CATEGORIES |= {"pron": "PronID", "intj": "IntjID", "proverb": "IntjID", "prep_phrase": "AdvID"}
_UNTOLD = ("", "phrase", "loc", "idiom")
_JUNK = re.compile(r"[\d()\[\]{}/\\=+&%#@:;<>|~_\"]|\.\s|^-|-$| - ")
_NO_GLOSS = re.compile(
    r"^(used other than|alternative |obsolete (form|spelling)|misspelling|plural of|synonym of"
    r"|feminine of|superseded spelling|archaic (form|spelling)|.*_)",
    re.IGNORECASE,
)
_LONGEST_GLOSS = 90
_MOST_WORDS = 10


@dataclass(frozen=True)
class Row:
    expression: str
    source: str
    category: str = ""
    tags: Sequence[str] = ()
    gloss: str = ""


@dataclass
class Merged:
    """One expression, with all that its sources say."""

    entry: Entry
    members: list[Member]
    rows: list[Row] = field(default_factory=list)


def dictionary_rows(data: Path, language: str) -> Iterator[Row]:
    for (idiom,) in texts.table(data / "idioms" / f"{language}-wiktionary.txt"):
        yield Row(regular(idiom), "wiktionary-idioms", tags=["idiom"])
    for source in SOURCES:
        for expression, part, tags, gloss in texts.table(
            data / "dictionaries" / language / f"{source}.tsv.xz"
        ):
            tags = [] if source == "words" else tags.split(",")
            if part == "verb" if source == "words" else part in CATEGORIES or part in _UNTOLD:
                # Some pronouns were added by rule to a verb that had one.
                expression = re.sub(r"(-\w+)\1$", r"\1", regular(expression).strip(" !?¡¿"))
                category = "" if "pos-guessed" in tags else CATEGORIES.get(part, "")
                yield Row(expression, source, category, tags, gloss)


def merge(rows: Sequence[Row], parser: EntryParser, attested: Counter[str]) -> list[Merged]:
    """Spellings that match the same words are one entry, under the most trusted of them."""
    by_spelling: dict[str, list[Row]] = {}
    for row in sorted(rows, key=lambda row: SOURCES.index(row.source)):
        if row.source == "review" or not _is_junk(row, parser):
            by_spelling.setdefault(identity(row.expression), []).append(row)
    merged: dict[tuple, Merged] = {}
    for own in by_spelling.values():
        try:
            entry, members = _categorised(own, parser)
        except Unmatchable:
            continue
        if _is_multiword(members, own, parser) and _has_real_words(members, own, parser, attested):
            merged.setdefault(signature(members), Merged(entry, members)).rows.extend(own)
    for each in merged.values():
        each.rows.sort(key=lambda row: SOURCES.index(row.source))
        meaning = next(filter(None, (_gloss(row) for row in each.rows)), "")
        each.entry = replace(each.entry, meaning=meaning)
    return list(merged.values())


def signature(members: Sequence[Member]) -> tuple:
    """Equal for entries that match the same words."""
    moving = sorted(m.key for m in members if m.role in (Role.VERB, Role.CLITIC))
    fixed = [m.form if m.role == Role.WORD else m.key for m in members if m.key not in moving]
    slots = [m.after_slot for m in members if not moving]
    return (*moving, "", *fixed, *slots)


def _is_junk(row: Row, parser: EntryParser) -> bool:
    own, words = parser.morphology.profile, row.expression.split()
    words = [word for word in words if word.lower() not in own.slots]
    if not words or len(words) > _MOST_WORDS or _JUNK.search(" ".join(words)):
        return True
    if "idiom" in row.tags or row.category == "IntjID":
        return False
    capitals = [word[0].isupper() for word in words if word != "I"]
    if own.capitalised_nouns:
        return all(capitals) or (capitals[0] and capitals[-1] and row.category == "NID")
    is_vouched = row.source in ("wiktionary", "wikdict") and not capitals[0]
    return any(capitals) and not is_vouched and (row.category in ("NID", "") or all(capitals))


def _is_multiword(members: Sequence[Member], rows: Sequence[Row], parser: EntryParser) -> bool:
    is_translation = all(row.source.endswith("-trans") for row in rows)
    if (
        is_translation
        and len(members) == 2
        and WordClass.AUXILIARY in [m.word_class for m in members]
    ):
        return False
    if len(members) > 1:
        verb = next((m for m in members if m.role == Role.VERB), None)
        has_clitic = verb is not None and any(m.role == Role.CLITIC for m in members)
        return " " in rows[0].expression or (has_clitic and parser.is_cited(verb.form))
    return members[0].role == Role.VERB and parser.morphology.separated(members[0].key) is not None


def _has_real_words(members, rows, parser: EntryParser, attested: Counter[str]) -> bool:
    """A noun phrase of words that neither the text nor the lemma dictionary has is a species."""
    known = lemmatizer(parser.morphology.language)
    is_term = all(row.category in ("NID", "") and "idiom" not in row.tags for row in rows)
    if not is_term or any(row.source in ("wiktionary", "review") for row in rows):
        return True
    return all(m.form in attested or known(m.form) for m in members)


def _categorised(rows: Sequence[Row], parser: EntryParser) -> tuple[Entry, list[Member]]:
    expression = rows[0].expression
    stated = next((row.category for row in rows if row.source == "review" and row.category), "")
    votes = Counter[str]()
    for row in rows:
        votes[row.category] += (1 if row.source.endswith("-trans") else 3) * bool(row.category)
    told = stated or ("VID" if votes["VID"] >= 3 else votes.most_common(1)[0][0])
    # A translation has the part of speech of what it translates.
    told = (
        ""
        if not stated
        and votes[told] < 3
        and not is_verbal(told)
        and parser.morphology.class_of(expression.split()[0]) == WordClass.VERB
        else told
    )
    members = parser.members(Entry(expression, told))
    verb = next((member for member in members if member.role == Role.VERB), None)
    if stated:
        category = stated
    elif verb and (not told or is_verbal(told)):
        category = _verbal_category(members, verb, rows, parser)
    else:
        if len(members) < 2:
            raise Unmatchable("one word")
        category = told if told and not is_verbal(told) else _category_by_shape(members)
        members = parser.members(Entry(expression, category))
    if verb is None and is_verbal(category):
        raise Unmatchable("no verb")
    return Entry(expression, category), members


def _verbal_category(members, verb: Member, rows: Sequence[Row], parser: EntryParser) -> str:
    own = parser.morphology.profile
    reflexives = [f"+{reflexive}" for reflexive in own.reflexives]
    rest = [m for m in members if m is not verb and m.key not in reflexives]
    content = [m for m in rest if m.word_class != WordClass.ARTICLE]
    if not rest:
        return "IRV" if len(members) > 1 else "VPC.full"
    if len(rest) == 1 and rest[0].form in own.particles and not own.separable:
        return "VPC.full"
    if all(m.word_class == WordClass.PREPOSITION or m.form in own.particles for m in rest):
        return "IAV"
    if len(rest) == 1 and rest[0].word_class == WordClass.VERB and rest[0].key == rest[0].form:
        return "MVC"
    tags = {tag for row in rows for tag in row.tags}
    is_noun = len(content) == 1 and content[0].word_class in (
        WordClass.NOUN,
        WordClass.VERB_OR_OTHER,
    )
    is_light = verb.key in own.light_verbs and is_noun and len(rest) + 1 == len(members)
    return "LVC.full" if "light-verb" in tags or (is_light and "idiom" not in tags) else "VID"


def _category_by_shape(members: Sequence[Member]) -> str:
    first, last = members[0].word_class, members[-1].word_class
    if last == WordClass.CONJUNCTION:
        return "ConjID"
    if first in (
        WordClass.PREPOSITION,
        WordClass.ADVERB,
        WordClass.CONJUNCTION,
        WordClass.PARTICLE,
    ):
        return "AdpID" if last == WordClass.PREPOSITION else "AdvID"
    finite = any(m.word_class in (WordClass.VERB, WordClass.AUXILIARY) for m in members[1:-1])
    if first in (WordClass.PRONOUN, WordClass.AUXILIARY) or finite:
        return "IntjID"
    if first in (WordClass.ADJECTIVE, WordClass.VERB) and members[1].word_class < WordClass.ADVERB:
        return "AdjID"
    return "NID"


def _gloss(row: Row) -> str:
    """The first senses, as far as they are short."""
    senses = [s.strip(" .") for s in re.sub(r"\[[^\]]*\]|^\([^)]*\)", "", row.gloss).split("; ")]
    senses = [s for s in senses if s and not _NO_GLOSS.match(s) and s != row.expression]
    gloss = senses[0] if senses else ""
    for sense in senses[1:3]:
        if len(gloss) + len(sense) + 2 > _LONGEST_GLOSS:
            break
        gloss += f"; {sense}"
    if len(gloss) > _LONGEST_GLOSS or gloss.count("(") != gloss.count(")"):
        gloss = re.sub(r"\s*\([^)]*(\)|$)", "", gloss)
    if len(gloss) > _LONGEST_GLOSS:
        gloss = gloss[:_LONGEST_GLOSS].rpartition(" ")[0].rstrip(",;:") + "…"
    return re.sub(r" (?=[,.;])", "", " ".join(gloss.split()))
