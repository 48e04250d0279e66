"""Noticing text that is plainly not in a model's language."""

import math
from collections.abc import Callable, Iterable
from itertools import islice

from phraseme.corpus import Sentence
from phraseme.text.lemmas import fold, has_lemmas

_SAMPLE = 200
_FEWEST = 3


def is_foreign(sentences: Iterable[Sentence], language: str, knows: Callable[[str], bool]) -> bool:
    """Whether too few of the first words are known to the model or its lemma dictionary.

    Capitalised words may be names, and do not count. The fewer the words, the plainer it must be.
    """
    forms = (form for sentence in sentences for form in sentence.forms)
    words = [*islice((f for f in forms if len(f) > 1 and f.isalpha() and f == f.lower()), _SAMPLE)]
    if len(words) < _FEWEST or not has_lemmas(language):
        return False
    known = sum(knows(fold(word, language)) for word in words)
    return known / len(words) < 0.68 - 0.6 / math.sqrt(len(words))
