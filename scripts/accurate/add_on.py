"""From a student that has learnt to a folder of `phraseme-models-accurate`."""

import tomllib
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from phraseme.categories import NAME, NON_VERBAL
from phraseme.models import storage
from phraseme.models.storage import Card
from phraseme.systems.accurate.join import Join
from phraseme.systems.accurate.training import export
from scripts.accurate import english, multilingual, teacher
from scripts.accurate.course import Course
from scripts.accurate.student import Student
from scripts.ready.__main__ import home
from scripts.ready.recipe import Recipe

_JOINS = Path(__file__).with_name("joins.toml")
_EVERYWHERE = {*NON_VERBAL, "VID", "LVC.full"}
"""Categories that a language has even if its lessons do not."""
_ENCODERS = {"en": english.ENCODER, "multilingual": multilingual.ENCODER}
_TEACHER = {
    "name": f"{teacher.SETTINGS.encoder}, the teacher",
    "authors": "Liu and others (2019)",
    "licence": "MIT",
}
_WEB_TEXT = {
    "name": "ud/English-EWT",
    "authors": "Universal Dependencies' contributors",
    "licence": "CC BY-SA 4.0",
}
_LABELS = {
    "name": "phraseme's annotated sentences",
    "authors": "Model-labelled, and in part model-written",
    "licence": "CC BY-SA 4.0",
}


def save_links(network: Student, course: Course, folder: Path) -> None:
    inventory = network.inventory
    categories = {
        language: sorted({*own, *_EVERYWHERE} - (set() if language == "en" else {NAME}))
        for language, own in inventory.languages.items()
    }
    network.inventory = replace(inventory, languages=categories)
    network.settings = replace(network.settings, encoder=_ENCODERS[course.name])
    export.save(network, folder)


def joins(languages: Sequence[str]) -> dict[str, Join]:
    stated = tomllib.loads(_JOINS.read_text("utf-8"))
    settings = {code: dict(stated["default"]) for code in languages}
    for names, table in stated.items():
        for code in settings.keys() & names.split():
            settings[code] |= table
    return {code: Join(**own) for code, own in settings.items()}


def card(course: Course, recipes: Sequence[Recipe]) -> Card:
    """It credits the texts of all its languages, which every one of them has learnt from."""
    bases = [storage.read_card(home(recipe)) for recipe in recipes]
    learnt = [
        source
        for recipe, base in zip(recipes, bases, strict=True)
        for source in base.data
        if source["name"] in {*recipe.text_files, "targets/magpie-train"}
    ]
    encoder = _ENCODERS[course.name]
    own = [{"name": encoder, "authors": "Reimers and Gurevych", "licence": "Apache-2.0"}]
    own += [_LABELS, *([_TEACHER, _WEB_TEXT] if course.name == "en" else [])]
    lessons = (each for part in course.stages[0].lessons.values() for each in part)
    return Card(
        system="accurate",
        languages=[
            recipe.language for recipe in recipes if course.name == "en" or recipe.language != "en"
        ],
        categories=dict(Counter(m.category for each in lessons for m in each.mwes).most_common()),
        settings=asdict(replace(course.settings, encoder=encoder)),
        seed=0,
        data=[*own, *learnt],
        scores={},
        licence="; ".join(dict.fromkeys(t for base in bases for t in base.licence.split("; "))),
    )
