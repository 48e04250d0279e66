"""Train the ready models, measure them on raw test text, and install those that are good enough."""

import argparse
import shutil
import sys
import tomllib
from dataclasses import replace
from pathlib import Path

import phraseme
from phraseme import models
from phraseme.categories import is_verbal
from phraseme.reproduce.data import letters
from phraseme.tagger import Options
from phraseme.views.tables import Table, percent
from scripts.ready import corpora, english, measure

ROOT = Path(__file__).parents[2]
RECIPES = tomllib.loads((Path(__file__).parent / "recipes.toml").read_text("utf-8"))
LEAST_F, LEAST_PRECISION = 0.35, 0.55
PRECISION = 0.75
"""Readers mind a false MWE more than a missed one."""


def home(language):
    if "NC" in RECIPES[language]["licence"]:
        return ROOT / "packages/phraseme-models-nc/src/phraseme_models_nc" / language
    return Path(models.__file__).parent / "ready" / language


def load(language, data, name):
    # The other languages' lemmas and parses have stricter terms than their MWE annotation.
    clitics = RECIPES[language].get("hyphen_marks_clitic", False)
    return corpora.load(data, name, keep_columns=language == "en", hyphen_marks_clitic=clitics)


def build(language, data, wordnet, tests):
    recipe = RECIPES[language]
    taken = {letters(sentence) for test in tests.values() for sentence in test}
    parts = []
    for name in recipe["train"]:
        parts.append([s for s in load(language, data, name) if letters(s) not in taken])
        taken |= set(map(letters, parts[-1]))
    lists, credits = {}, []
    if language == "en":
        lemmas = english.read_wordnet(wordnet)
        lists["lexicon"] = english.entries(lemmas, data / "idioms/en-wiktionary.txt")
        lists["word_classes"], credits = english.word_classes(lemmas, wordnet), english.CREDITS
        parts.append([s for s in english.examples() for _ in range(english.EXAMPLE_WEIGHT)])
    tagger = phraseme.train(
        parts, lang=language, wanted_precision=recipe.get("precision", PRECISION), **lists
    )
    sources = [
        {
            **described,
            "name": name,
            "authors": recipe.get("other_authors", {}).get(name.split("/")[0], recipe["authors"]),
        }
        for name, described in zip(recipe["train"], tagger.card.data, strict=False)
    ]
    print(language, "cross-validated", tagger.card.scores[language], file=sys.stderr, flush=True)
    return tagger, replace(tagger.card, data=sources + credits, licence=recipe["licence"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="*", metavar="LANG")
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    parser.add_argument("--measure-only", action="store_true", help="score the installed models")
    arguments = parser.parse_args()
    rows = []
    for language in arguments.languages or RECIPES:
        recipe, folder = RECIPES[language], home(language)
        names = [recipe[key] for key in ("test", "verbal_test") if key in recipe]
        tests = {name: load(language, arguments.data, name) for name in names}
        if not arguments.measure_only:
            tagger, card = build(language, arguments.data, arguments.wordnet, tests)
        elif folder.exists():
            tagger = phraseme.load(folder)
        else:
            continue
        for name, gold in tests.items():
            verbal = name == recipe.get("verbal_test")
            words, raw = measure.score(tagger, gold, is_verbal if verbal else lambda _: True)
            spaced = measure.has_spacing(gold)
            figures = map(percent, (words.f, raw.precision, raw.recall, raw.f))
            rows.append([language, name + ", verbal" * verbal + " †" * (not spaced), *figures, ""])
            if not verbal and not arguments.measure_only:
                text = "raw text" if spaced else "words joined by spaces"
                scores = {language: {"method": f"{text} of {name}", **raw.as_json()}}
                if raw.f >= LEAST_F and raw.precision >= LEAST_PRECISION:
                    model = replace(tagger.model, card=replace(card, scores=scores))
                    phraseme.Tagger(model, Options()).save(folder)
                else:
                    shutil.rmtree(folder, ignore_errors=True)
            size = sum(path.stat().st_size for path in folder.glob("*"))
            rows[-1][-1] = f"{size / 1e6:.1f}" if size else "not shipped"
            print(*rows[-1], file=sys.stderr, flush=True)
    header = ["", "test file", "F from its words", "raw P", "raw R", "raw F", "MB"]
    note = "† The file does not record spacing, so its words are joined by spaces."
    print(Table("", header, rows, note).markdown())


main()
