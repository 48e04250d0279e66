"""The features of `fast`. To try an idea, add a line and retrain.

A template joins terms into one key. A term is either ``role.attribute``, where the role may be
shifted (``other+1.class``), or a property of the whole set of words. The attributes are listed in
`vocabulary` and `words`; the roles and properties in `sets` and `links`. A saved model keeps its
own templates, so changing these lists does not affect it.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from phraseme.arrays import hash_text
from phraseme.systems.fast.features.words import ROWS

ENTRY = "lemmas"
ENTRY_AND_GAP = "lemmas gap"
ENTRY_AND_ORDER = "lemmas order"
LIST_AND_FIT = "listing fit size"

CANDIDATES = (
    # The expression itself, and how it is used here.
    ENTRY,
    ENTRY_AND_GAP,
    ENTRY_AND_ORDER,
    "lemmas gap_classes",
    "lemmas other.form",
    "lemmas anchor.form",
    "lemmas first-1.class",
    "lemmas last+1.class",
    "lemmas last+1.tag",
    "lemmas other-1.class",
    "forms",
    "stems",
    "stems gap order",
    "letters",
    "anchor.lemma other.lemma",
    # What its words do in other expressions.
    "anchor.lemma size",
    "anchor.lemma distance size",
    "anchor.form distance size",
    "anchor.lemma other.class size",
    "anchor.lemma other.kind size",
    "anchor.lemma other.prefix size",
    "anchor.lemma other.suffix size",
    "anchor.lemma other.ending distance",
    "anchor.lemma other.tag other+1.tag size",
    "anchor.lemma anchor-1.class distance",
    "anchor.lemma anchor+1.class distance",
    "anchor.lemma other-1.class size",
    "anchor.lemma other+1.class size",
    "anchor.lemma gap_classes order",
    "other.lemma size",
    "other.lemma distance",
    "other.form size",
    "other.stem anchor.tag size",
    "other.prefix other.ending size",
    "other.particle other.kind size",
    "other.particle other.ending size",
    "other.base size",
    "anchor.lemma other.base",
    # Its outline.
    "kinds gap",
    "tags gap capitals",
    "tags first-1.tag last+1.tag capitals",
    "gap_tags order size",
    "gap_classes order",
    "gap breaks order size",
    "last.class last+1.class adjacent",
    "first.class first-1.class adjacent",
    "other.class other-1.class other+1.tag",
)

PARSED_CANDIDATES = (
    "lemmas shape",
    "lemmas connected",
    "lemmas dependent.markers",
    "lemmas outside",
    "lemmas root.morphology",
    "shape",
    "shape gap",
    "shape root.lemma",
    "shape dependent.lemma",
    "shape dependent.markers",
    "shape root.lemma dependent.markers",
    "shape root.lemma dependent.dependents",
    "shape root.morphology",
    "shape dependent.morphology",
    "shape root.dependents",
    "shape dependent.dependents",
    "shape dependent.suffix",
    "shape root.relation",
    "root.lemma dependent.pos path",
    "parts gap_parts",
    "parts first-1.pos last+1.pos",
)

LISTED_CANDIDATES = (
    "fit size",
    LIST_AND_FIT,
    "listing fit gap",
    "listing fit tags",
    "listing last.lemma adjacent",
    "listing first.lemma adjacent",
    "fit first-1.tag first.tag",
    "fit last.kind last+1.tag",
    "fit last.tag last+1.tag adjacent",
    "fit last.tag gap_tags",
)

SENSE_CANDIDATES = (
    "anchor.lemma other.asnoun size",
    "anchor.lemma other.asnoun order",
    "last.lemma first.asverb last+1.tag adjacent",
    "last.tag first.asverb last+1.tag adjacent",
    "first.asnoun last.asnoun tags gap",
)

CATEGORIES = (
    "size",
    "stems",
    "letters",
    "tags capitals",
    "listing",
    "anchor.lemma",
    "anchor.lemma size",
    "anchor.lemma other.tag",
    "other.lemma",
    "other.kind",
    "other.prefix",
    "first.lemma",
    "first.tag",
    "last.lemma",
    "last.tag",
    "gap_classes size",
)

LISTED_CATEGORIES = ("listing size", "listing first.ending", "listing adjacent")

PARSED_CATEGORIES = ("shape", "root.pos", "root.lemma", "dependent.pos size")

_EITHER_WORD = (
    "{a}.lemma near",
    "{a}.form distance",
    "{a}.stem apart",
    "{a}.base apart",
    "{a}.suffix apart",
    "{a}.prefix {a}.ending apart",
    "{a}.kind {a}-1.class apart",
    "{a}.kind {a}+1.class apart",
    "{a}-1.tag {a}.tag {a}+1.tag near",
    "{a}.lemma {b}.kind apart",
    "{a}.lemma {b}.tag near",
    "{a}.kind {b}.ending apart",
)

LINKS = (
    *(t.format(a=a, b=b) for a, b in (("left", "right"), ("right", "left")) for t in _EITHER_WORD),
    "left.lemma right.lemma apart",
    "left.base right.lemma apart",
    "left.particle left.kind apart",
    "left.class right.class near",
    "left.tag right.tag distance between",
    "left.tag left+1.class right-1.class near",
    "left.capital right.capital left+1.capital right-1.capital distance between",
)

PARSED_LINKS = (
    "left.pos right.pos between",
    "left.pos right.pos near between",
    "left.lemma right.pos between",
    "left.pos right.lemma between",
    "left.lemma right.markers between",
    "left.markers right.lemma between",
    "left.pos right.dependents between",
    "left.dependents right.pos between",
    "left.morphology left.relation apart",
    "right.morphology right.relation apart",
)

SENSE_LINKS = (
    "left.lemma right.asnoun apart",
    "left.asnoun right.form apart",
    "left.asverb right.lemma apart",
    "left.asnoun right.asnoun near",
)

_WORD_TERM = re.compile(r"([a-z]+)([+-]1)?\.([a-z]+)")


class Term(NamedTuple):
    name: str
    """A role, or a property."""
    shift: int
    row: int
    """The attribute's row in `Words.attributes`, or -1 for a property."""


def parse(template: str) -> list[tuple[Term, int]]:
    """A template's terms, each with the odd number that it is multiplied by in the key."""
    terms = []
    for text in template.split():
        found = _WORD_TERM.fullmatch(text)
        term = Term(found[1], int(found[2] or 0), ROWS[found[3]]) if found else Term(text, 0, -1)
        terms.append((term, hash_text(f"{template}/{text}") | 1))
    return terms


def salts(templates: Sequence[str]) -> list[int]:
    """What keeps two templates' keys apart where all their terms are 0."""
    return [hash_text(template) for template in templates]
