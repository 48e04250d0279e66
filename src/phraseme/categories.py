"""PARSEME's categories of MWE, edition by edition."""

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
