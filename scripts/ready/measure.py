"""Scoring a tagger on a test corpus's restored text, by the characters that each MWE covers."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

from phraseme import Sentence, Tagger
from phraseme.evaluation.measures import Score
from phraseme.lexicon.joining import THRESHOLD
from phraseme.models.storage import Model
from scripts.ready.examples import Examples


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
