"""Scoring a tagger on a test corpus's restored text, by the characters that each MWE covers."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise

from phraseme import Sentence, Tagger
from phraseme.categories import is_verbal
from phraseme.evaluation.measures import Score
from phraseme.lexicon.joining import THRESHOLD
from phraseme.models.storage import Model
from phraseme.views.tables import Table, percent
from scripts.ready.examples import Examples
from scripts.ready.recipe import Recipe


def has_spacing(sentences: Sequence[Sentence]) -> bool:
    return any(a[1] == b[0] for s in sentences for a, b in pairwise(s.passage.spans))


def score(
    tagger: Tagger, gold: Sequence[Sentence], counts: Callable[[str], bool] = lambda category: True
) -> Score:
    """From running text that the tagger splits itself."""
    text, shifts = "", []
    for sentence in gold:
        shifts.append(len(text))
        # What does not end in a full stop or the like was a heading, on a line of its own.
        text += sentence.text + ("\n" if sentence.text[-1] in ".!?" else "\n\n")

    def token(start: int, end: int) -> range:
        """A word takes the offsets of its written token, which some corpora do not give it."""
        while text[start].isalpha() and text[start - 1].isalpha():
            start -= 1
        while text[end - 1].isalpha() and text[end].isalpha():
            end += 1
        return range(start, end)

    def covered(sentences: Iterable[Sentence], offsets: Iterable[int]) -> set[frozenset[int]]:
        return {
            frozenset(at for start, end in mwe.spans for at in token(shift + start, shift + end))
            for sentence, shift in zip(sentences, offsets, strict=False)
            for mwe in sentence.mwes
            if counts(mwe.category)
        }

    truth, raw = covered(gold, shifts), tagger.tag(text)
    found = covered(raw, [0] * len(raw))
    return Score(len(found & truth), len(found), len(truth))


def on_test_files(tagger: Tagger, recipe: Recipe) -> Iterator[tuple[str, dict]]:
    """Each file's title in a table, and its figures as a card has them."""
    for name, gold in recipe.tests.items():
        is_whole = name == recipe.test and not all(
            is_verbal(m.category) for s in gold for m in s.mwes
        )
        figures = score(tagger, gold, (lambda _: True) if is_whole else is_verbal).as_json()
        text = "raw text" if has_spacing(gold) else "words joined by spaces"
        method = f"{'all' if is_whole else 'verbal'} MWEs in {text} of {name}"
        method += f", without the sentences of {recipe.whole[0]}" if recipe.whole else ""
        kinds = ("" if is_whole else ", verbal") + " †" * (not has_spacing(gold))
        yield name + kinds, {"method": method, **figures}


def row(recipe: Recipe, title: str, figures: dict) -> list[str]:
    return [recipe.name, title, *(percent(figures[name]) for name in ("precision", "recall", "f"))]


def table(rows: list[list[str]]) -> str:
    note = "† The file does not record spacing, so its words are joined by spaces."
    return Table("", ["", "test file", "P", "R", "F"], rows, note).markdown()


HELD_OUT = "model-labelled matches that training never saw, of entries that were reviewed"


def on_held_out_labels(model: Model, groups: Sequence[Examples]) -> Score:
    """For a language with no test file. What the dictionary lacks is not counted as missed."""
    [dictionary] = model.dictionaries.values()
    right = found = true = 0
    for group in (group for group in groups if group.source == "held out"):
        rows = group.fit.entries < len(dictionary.headwords)
        passed = dictionary.scorer(group.fit[rows], group.by_fit[rows]) >= THRESHOLD
        right += int((passed & group.labels[rows]).sum())
        found, true = found + int(passed.sum()), true + int(group.labels.sum())
    return Score(right, found, true)
