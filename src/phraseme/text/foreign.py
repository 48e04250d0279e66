"""Noticing text that is plainly not in a model's language."""

import math
from collections.abc import Container, Iterable
from itertools import islice

from phraseme.corpus import Sentence
from phraseme.text.lemmas import fold, has_lemmas, is_word

_SAMPLE = 200
_FEWEST = 3


def is_foreign(sentences: Iterable[Sentence], language: str, own_words: Container[str]) -> bool:
    """Whether too few of the first words are the model's own or in its lemma dictionary.

    Capitalised words may be names, and do not count. The fewer the words, the plainer it must be.
    """
    forms = (form for sentence in sentences for form in sentence.forms)
    words = [*islice((f for f in forms if len(f) > 1 and f.isalpha() and f == f.lower()), _SAMPLE)]
    if len(words) < _FEWEST or not has_lemmas(language):
        return False
    folded = (fold(word, language) for word in words)
    known = sum(word in own_words or is_word(word, language) for word in folded)
    return known / len(words) < 0.68 - 0.6 / math.sqrt(len(words))
