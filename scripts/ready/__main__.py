"""Build the ready models and measure them on raw test text.

Each finished step of each language is kept in the work folder, so a stopped run resumes. After a
change, delete the steps that follow from it: words, corpus, lexicon, examples, and trees.
"""

import argparse
import sys
from collections import Counter
from dataclasses import asdict, replace
from pathlib import Path

import phraseme
from phraseme.lexicon.headwords import Headwords
from phraseme.lexicon.headwords.learning import learn_headwords
from phraseme.lexicon.morphology import Morphology
from phraseme.models import storage
from phraseme.models.storage import Card, Model
from phraseme.systems.dictionary_only import DictionaryOnly
from phraseme.systems.settings import FastSettings
from phraseme.tagger import Options, Tagger
from scripts.ready import credits, english, measure, scoring
from scripts.ready.examples import examples_of
from scripts.ready.lexicon import lexicon_of
from scripts.ready.recipe import HERE, RECIPES, Recipe, add_arguments, recipe_of

ROOT = HERE.parents[1]


def home(recipe: Recipe) -> Path:
    if recipe.is_commercial:
        return ROOT / "src/phraseme/models/ready" / recipe.language
    return ROOT / "packages/phraseme-models-nc/src/phraseme_models_nc" / recipe.language


def corpus_model(recipe: Recipe) -> Model:
    """`fast`, trained on the corpora alone."""
    folder = recipe.work / f"{recipe.name}.corpus"
    if not folder.exists():
        parts, options = list(recipe.corpora.values()), {}
        if recipe.language == "en":
            lemmas = english.read_wordnet(recipe.wordnet)
            options["lexicon"] = english.entries(lemmas, recipe.data / "idioms/en-wiktionary.txt")
            options["word_classes"] = english.word_classes(lemmas, recipe.wordnet)
            parts.append([s for s in english.examples() for _ in range(english.EXAMPLE_WEIGHT)])
        phraseme.train(
            parts, folder, lang=recipe.language, wanted_precision=recipe.precision, **options
        )
    return storage.load(folder)


def examples(recipe: Recipe):
    words, lexicon = lexicon_of(recipe)
    return lexicon, recipe.kept("examples", lambda: examples_of(recipe, words, lexicon))


def shared_trees(arguments) -> str:
    """From every language that has labels and may be used commercially."""
    recipes = [recipe_of(name, arguments) for name in RECIPES]
    labelled = [
        r for r in recipes if r.is_commercial and (HERE / f"labels/{r.language}.tsv").exists()
    ]
    return replace(labelled[0], name="all").kept(
        "trees", lambda: scoring.train_trees([*map(examples, labelled)])
    )


def build(recipe: Recipe, trees: str) -> Model:
    language, (words, _) = recipe.language, lexicon_of(recipe)
    dictionary, morphology = (
        scoring.scored(*examples(recipe), trees),
        Morphology(**words.morphology),
    )
    dictionary = replace(dictionary, new_margin=recipe.new_margin)
    if recipe.train:
        model = corpus_model(recipe)
        corpus = [sentence for part in recipe.corpora.values() for sentence in part]
        headwords = recipe.kept(
            "headwords", lambda: learn_headwords(corpus, model.splitters[language], {}, morphology)
        )
        model = replace(model, headwords={language: headwords})
    else:
        card = Card(
            system="fast", languages=[language], categories={}, settings=asdict(FastSettings()),
            seed=0, data=[], scores={}, has_corpus=False,
        )  # fmt: skip
        headwords = Headwords(language=language, entries={}, verbs={})
        model = Model(card, DictionaryOnly(), {language: words.splitter}, {language: headwords})
    card = replace(
        model.card,
        entries=dict(Counter(dictionary.categories).most_common()),
        data=credits.of(recipe, model.card.data, len(dictionary.headwords)),
        licence=credits.licence(recipe),
        scores={},
    )
    return replace(
        model, card=card, dictionaries={language: dictionary}, morphologies={language: morphology}
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add_arguments(parser)
    parser.add_argument(
        "--out", type=Path, help="a folder for the models, in place of the packages"
    )
    parser.add_argument("--measure-only", action="store_true", help="score the models as they are")
    arguments = parser.parse_args()
    rows = []
    for recipe in (recipe_of(name, arguments) for name in arguments.names or RECIPES):
        folder = arguments.out / recipe.name if arguments.out else home(recipe)
        model = (
            storage.load(folder)
            if arguments.measure_only
            else build(recipe, shared_trees(arguments))
        )
        scores = {}
        for title, figures in measure.on_test_files(Tagger(model, Options()), recipe):
            scores.setdefault(recipe.language, figures)
            rows.append(measure.row(recipe, title, figures))
            print(*rows[-1], file=sys.stderr, flush=True)
        if not scores:
            score = measure.on_held_out_labels(model, *examples(recipe)[1:])
            scores[recipe.language] = {"method": measure.HELD_OUT, **score.as_json()}
            rows.append(measure.row(recipe, measure.HELD_OUT, scores[recipe.language]))
        if not arguments.measure_only:
            storage.save(replace(model, card=replace(model.card, scores=scores)), folder)
    print(measure.table(rows))


if __name__ == "__main__":
    main()
