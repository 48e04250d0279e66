"""The multilingual student: people's labels where there are any, and a language model's."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import regex

from phraseme.systems import Progress
from phraseme.systems.settings import AccurateSettings
from scripts.accurate import lessons
from scripts.accurate.lessons import Lesson, some
from scripts.accurate.student import Student, learn, student
from scripts.accurate.vocabulary import trimmed
from scripts.ready import texts
from scripts.ready.recipe import Recipe

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_PIECES = 75_000
_LINES = 8_000
_VERBAL_SENTENCES = 600
_MAGPIE_USES = 6_000, 3_000
"""Of each kind, in each stage."""


def _words(recipes: Sequence[Recipe]) -> Counter[str]:
    """Each language weighs the same."""
    words = Counter()
    for recipe in recipes:
        own = Counter()
        for name in recipe.text_files:
            lines = texts.lines(recipe.data, name)
            own.update(regex.findall(r"\w+", " ".join(lines[:: 1 + len(lines) // _LINES])))
        total = own.total()
        words.update({word: 1 + 10**6 * count // total for word, count in own.items()})
    return words


def _encoder(recipes: Sequence[Recipe]) -> Path:
    folder = recipes[0].work / "multilingual.encoder"
    if not folder.exists():
        trimmed(ENCODER, _words(recipes), _PIECES, draft := folder.with_suffix(".draft"))
        draft.rename(folder)
    return folder


def _broad(recipe: Recipe) -> list[Lesson]:
    whole, verbal = recipe.kept("corpora", lambda: lessons.corpora(recipe))
    matches, _ = recipe.kept("matches", lambda: lessons.labelled_matches(recipe))
    own = [*lessons.without_names(whole), *some(verbal, _VERBAL_SENTENCES), *matches]
    if recipe.language == "en":
        for uses in recipe.kept("magpie", lambda: lessons.magpie(recipe.data)):
            own += uses[: _MAGPIE_USES[0]]
    return own


def _close(recipe: Recipe) -> list[Lesson]:
    """What is most like the task comes several times."""
    whole, verbal = recipe.kept("corpora", lambda: lessons.corpora(recipe))
    matches, _ = recipe.kept("matches", lambda: lessons.labelled_matches(recipe))
    own = lessons.hard(matches)
    if recipe.language == "en":
        for uses in recipe.kept("magpie", lambda: lessons.magpie(recipe.data)):
            own += some(uses[: 2 * _MAGPIE_USES[0]], _MAGPIE_USES[1])
        return own
    own += some(verbal, _VERBAL_SENTENCES, seed=1) + 3 * whole
    return own + 2 * (lessons.model_annotated(recipe)[0] + lessons.written_uses(recipe))


def multilingual(recipes: Mapping[str, Recipe], progress: Progress) -> Student:
    work = recipes["en"].work
    encoder = _encoder([*recipes.values()])
    settings = AccurateSettings(
        encoder=str(encoder), layers=9, tuned_layers=7, batch_size=24, learning_rate=1.5e-4
    )
    broad = {language: _broad(recipe) for language, recipe in recipes.items()}
    network = student(settings, broad)
    learn(network, broad, 1.5e-4, work / "multilingual.broad", progress)
    close = {language: _close(recipe) for language, recipe in recipes.items()}
    learn(network, close, 1.2e-4, work / "multilingual.close", progress)
    return network
