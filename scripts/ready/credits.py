"""What a ready model's card says of its sources and its terms."""

from collections.abc import Mapping, Sequence

from scripts.ready import texts
from scripts.ready.abstractness import ENCODER
from scripts.ready.recipe import HERE, Recipe

_SHARE_ALIKE = "CC BY-SA 4.0"
_WIKTIONARY = "Wiktionary's contributors", _SHARE_ALIKE
_LISTS = {
    "oewn": ("Open English WordNet, and Princeton University", "CC BY 4.0 and WordNet's licence"),
    "propbank": ("PropBank's authors", _SHARE_ALIKE),
    "softcatala": ("Softcatalà", "CC BY 4.0"),
    "opentaal": ("OpenTaal", "CC BY"),
}
_TEXTS = {
    "tatoeba": ("Tatoeba's contributors", "CC BY"),
    "commonvoice": ("Common Voice's contributors", "CC0"),
    "framenet": ("FrameNet", "CC BY"),
    "oewn-examples": _LISTS["oewn"],
    "eltec": ("ELTeC's editors", "CC BY"),
    "openboek": ("OpenBoek's editors", "CC BY"),
    "magpie-train": ("Haagsma, Bos and Nissim (2020), with crowd workers", "CC BY 4.0"),
    "all": ("Princeton University", "WordNet's licence"),
}
_ENGLISH = [
    {"name": "phraseme's examples", "authors": "Model-written and model-labelled"},
    {"name": "WordNet 3.0", "authors": "Princeton University", "licence": "WordNet's licence"},
]


def licence(recipe: Recipe) -> str:
    if not recipe.is_commercial:
        return f"{recipe.licence}; its dictionary's entries {_SHARE_ALIKE}"
    return _SHARE_ALIKE + (f"; in part {recipe.notice}" if recipe.notice else "")


def of(recipe: Recipe, trained_on: Sequence[Mapping], entries: int) -> list[dict]:
    def source(name: str, authors: str, terms: str) -> dict:
        return {"name": name, "authors": authors, "licence": terms}

    language = recipe.language
    corpora = [
        {
            **described,
            **source(
                name, *recipe.others.get(name.split("/")[0], (recipe.authors, recipe.licence))
            ),
        }
        for name, described in zip(recipe.train, trained_on, strict=False)
    ]
    lists = [
        path.name.split(".")[0]
        for path in sorted((recipe.data / "dictionaries" / language).iterdir())
    ]
    own = ", ".join(name for name in lists if name not in _LISTS)
    sources = [{**source(f"the dictionary: {own}", *_WIKTIONARY), "entries": entries}]
    sources += [source(name, *_LISTS[name]) for name in lists if name in _LISTS]
    for name in (*texts.raw_files(recipe.data, language), *recipe.judges):
        sources.append(source(name, *_TEXTS[name.rpartition("/")[2]]))
    for name in texts.treebanks(recipe.data, language):
        sources.append(source(name, "Universal Dependencies' contributors", "CC BY-SA or CC BY"))
    sources.append(
        source(
            "simplemma's lemmas", "Adrien Barbaresi and his sources; see NOTICE.md", "see NOTICE.md"
        )
    )
    sources.append(
        source(ENCODER, "Reimers and Gurevych (2020), to rate words, with MAGPIE", "Apache-2.0")
    )
    if (HERE / f"reviews/{language}.tsv").exists():
        sources.append(
            source("phraseme's review of entries and matches", "Model-labelled", _SHARE_ALIKE)
        )
    return corpora + sources + (_ENGLISH if language == "en" else [])
