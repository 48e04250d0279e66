"""Build the ready `accurate` models from the `fast` ones, and measure them on raw test text.

Each finished step and epoch is kept in the work folder, so a stopped run resumes. After a change to
joins.toml, run it again; after one to the lessons, empty the folder first.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import phraseme
from phraseme import files
from phraseme.cli.messages import Meter
from phraseme.models import OWN_FOLDER, add_ons
from phraseme.systems import Progress
from phraseme.systems.accurate.runtime.saved import SavedLinks
from scripts.accurate import add_on, lessons
from scripts.accurate.english import english
from scripts.accurate.multilingual import multilingual
from scripts.accurate.student import learn, untaught
from scripts.ready import measure
from scripts.ready.__main__ import ROOT
from scripts.ready.recipe import RECIPES, Recipe

PACKAGE = ROOT / "packages/phraseme-models-accurate/src/phraseme_models_accurate"
_HELD_OUT = "model-labelled sentences that training never saw, on which the joins were chosen"


def build(name: str, recipes: list[Recipe], folder: Path, progress: Progress) -> list[list[str]]:
    """Gives the rows of the table of scores."""
    course = english(recipes[0], progress) if name == "en" else multilingual(recipes)
    if not (kept := recipes[0].work / f"{name}.links").exists():
        network = untaught(course)
        learn(network, course, recipes[0].work, progress)
        with files.replacing_folder(kept) as draft:
            add_on.save_links(network, course, draft)
    card, links = add_on.card(course, recipes), SavedLinks(kept)
    joins, scores, rows = add_on.joins(card.languages), {}, []
    add_ons.save(card, links, joins, folder)
    for recipe in (recipe for recipe in recipes if recipe.language in card.languages):
        tagger = phraseme.load(folder, lang=recipe.language)
        measured = [*measure.on_test_files(tagger, recipe)]
        if not measured and (held := lessons.model_annotated(recipe)[1]):
            measured = [(_HELD_OUT, {"method": _HELD_OUT, **measure.score(tagger, held).as_json()})]
        for title, figures in measured:
            scores.setdefault(recipe.language, figures)
            rows.append(measure.row(recipe, title, figures))
            progress.note(" ".join(rows[-1]))
    add_ons.save(replace(card, scores=scores), links, joins, folder)
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="MODEL", help="en, multilingual")
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--work", type=Path, default=Path("runs/accurate"))
    parser.add_argument("--out", type=Path, default=PACKAGE)
    given = parser.parse_args()
    codes = sorted(card.parent.name for card in OWN_FOLDER.glob("*/model.json"))
    languages, rows = {"en": ["en"], "multilingual": codes}, []
    if unknown := set(given.names) - set(languages):
        parser.error(f"no model is called {min(unknown)}")
    with Meter() as progress:
        for name in given.names or languages:
            folders = {"data": given.data, "work": given.work, "wordnet": Path()}
            recipes = [Recipe(name=code, **folders, **RECIPES[code]) for code in languages[name]]
            rows += build(name, recipes, given.out / name, progress)
    print(measure.table(rows))


if __name__ == "__main__":
    main()
