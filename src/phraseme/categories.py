"""PARSEME's categories of MWE, edition by edition, and the groups that users pick them by."""

from collections.abc import Callable, Iterable
from functools import lru_cache

from phraseme.errors import UsageError

Kinds = str | Iterable[str]
"""Categories, their prefixes such as ``LVC``, or groups; in one string, with commas between."""

VERBAL = {
    "VID": "verbal idiom",
    "LVC.full": "light verb construction",
    "LVC.cause": "causative light verb construction",
    "IRV": "reflexive verb",
    "VPC.full": "phrasal verb",
    "VPC.semi": "phrasal verb, partly literal",
    "MVC": "multi-verb construction",
    "IAV": "prepositional verb",
    "LS.ICV": "verb with a fixed clitic",
}
NON_VERBAL = {
    "NID": "nominal expression",
    "AdjID": "adjectival expression",
    "AdvID": "adverbial or modal expression",
    "AdpID": "complex preposition",
    "ConjID": "complex conjunction",
    "DetID": "complex determiner",
    "IntjID": "interjection or formula",
    "PronID": "complex pronoun",
}
NAME = "NAME"
UNCATEGORISED = "MWE"

LABELS = VERBAL | NON_VERBAL | {NAME: "proper name", UNCATEGORISED: "expression from your list"}

FROM_1_0 = {"ID": "VID", "LVC": "LVC.full", "IReflV": "IRV", "VPC": "VPC.full", "OTH": "VID"}
"""OTH has no successor; later guidelines count most such expressions as idioms."""

_TO_2_0 = {"VPC.full": "IVPC.full", "VPC.semi": "IVPC.semi"}
_FROM_2_0 = {new: old for old, new in _TO_2_0.items()}
_VERBAL_2_0 = [_TO_2_0.get(name, name) for name in VERBAL if not name.startswith("LS.")]

INVENTORIES = {
    **dict.fromkeys(("1.1", "1.2", "1.3"), frozenset(VERBAL)),
    "2.0": frozenset(NON_VERBAL)
    | {prefix + name for prefix in ("", "AV.", "NV.") for name in _VERBAL_2_0},
}


def is_verbal(category: str) -> bool:
    """Whether a category of any edition, or of STREUSLE, is headed by a verb."""
    return (
        category in VERBAL
        or category in FROM_1_0
        or category in _FROM_2_0
        or category.startswith(("V.", "LS."))
    )


def in_edition(category: str, edition: str) -> str | None:
    """What an edition calls a category, or None if it has no such thing."""
    name = FROM_1_0.get(category, category.removeprefix("V."))
    name = (_TO_2_0 if edition == "2.0" else _FROM_2_0).get(name, name)
    own = edition != "2.0" and name.startswith("LS.")
    return name if own or name in INVENTORIES[edition] else None


GROUPS: dict[str, Callable[[str], bool]] = {
    "verbal": is_verbal,
    "nonverbal": lambda category: not is_verbal(category) and category != NAME,
    "names": lambda category: category == NAME,
}
"""Each category is in exactly one."""


def split_kinds(kinds: Kinds) -> tuple[str, ...]:
    parts = (
        part for kind in ([kinds] if isinstance(kinds, str) else kinds) for part in kind.split(",")
    )
    return tuple(filter(None, map(str.strip, parts)))


@lru_cache(1000)
def is_of_kind(category: str, kind: str) -> bool:
    """Whether ``kind`` is the category's group, or its name or prefix in any edition or case."""
    kind = kind.lower()
    if group := GROUPS.get(kind.replace("-", "")):
        return group(category)
    names = category, *(in_edition(category, edition) for edition in ("1.3", "2.0"))
    return any(f"{name}.".lower().startswith(f"{kind}.") for name in names if name)


def check_kinds(kinds: Iterable[str], own: Iterable[str] = ()) -> None:
    """Refuse a kind that covers none of PARSEME's categories, and none of the ``own`` ones."""
    own = sorted(set(own) - {""})
    for kind in kinds:
        known = *own, *LABELS, *FROM_1_0, *INVENTORIES["2.0"]
        if not any(is_of_kind(category, kind) for category in known):
            choices = ", ".join([*GROUPS, *(own or LABELS)])
            raise UsageError(f"unknown kind of MWE {kind!r}; choose from {choices}")
