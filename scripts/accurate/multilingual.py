"""The multilingual course: people's labels where there are any, and a language model's."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import regex

from phraseme.systems.settings import AccurateSettings
from scripts.accurate import lessons
from scripts.accurate.course import Course, Lesson, Stage
from scripts.accurate.lessons import some
from scripts.accurate.vocabulary import trimmed
from scripts.ready import texts
from scripts.ready.recipe import Recipe

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_PIECES = 75_000
_LINES = 8_000
_VERBAL_SENTENCES = 600
_MAGPIE_USES = 10_000, 2_500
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


def _stages(recipe: Recipe) -> tuple[list[Lesson], list[Lesson]]:
    """Everything, then what is most like the task."""
    whole, verbal = recipe.kept("corpora", lambda: lessons.corpora(recipe))
    matches, _ = recipe.kept("matches", lambda: lessons.labelled_matches(recipe))
    broad, close = [*verbal, *matches], lessons.hard(matches)
    if recipe.language == "en":
        for uses in recipe.kept("magpie", lambda: lessons.magpie(recipe.data)):
            broad += uses[: _MAGPIE_USES[0]]
            close += some(uses[: _MAGPIE_USES[0]], _MAGPIE_USES[1])
        return broad, close
    whole, uses = lessons.without_names(whole), lessons.written_uses(recipe)
    annotated, _ = lessons.model_annotated(recipe)
    # Where people have marked every kind of MWE, theirs is the last word.
    close += [*some(verbal, _VERBAL_SENTENCES), *2 * uses, *(3 * whole or annotated)]
    return [*broad, *2 * whole, *annotated], close


def multilingual(recipes: Sequence[Recipe]) -> Course:
    settings = AccurateSettings(
        encoder=str(_encoder(recipes)), layers=9, tuned_layers=7, batch_size=32, learning_rate=2e-4
    )
    by_language = {recipe.language: _stages(recipe) for recipe in recipes}
    broad, close = ({code: own[at] for code, own in by_language.items()} for at in (0, 1))
    return Course("multilingual", settings, [Stage(broad, 1, 1.7e-4), Stage(close, 1, 1.1e-4)])
