"""Folding away differences of spelling, and finding lemmas."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from phraseme.languages.profile import profile
from phraseme.text.memo import CACHED_WORDS, memoised

if TYPE_CHECKING:
    from simplemma.strategies import DefaultStrategy

_TYPOGRAPHY = str.maketrans(
    {"’": "'", "‘": "'", "ʼ": "'", "“": '"', "”": '"', "‐": "-", "‑": "-"}
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff", "")
    | {letter: unicodedata.normalize("NFKC", letter) for letter in "ﬀﬁﬂﬃﬄﬅﬆſĳĲ"}
)
_IRREGULAR = re.compile(f"[{''.join(map(chr, _TYPOGRAPHY))}]")
_NOT_PLAIN = re.compile("[^\0-¬®-įĴ-žЀ-ҁ]")
"""Any but the Latin and Cyrillic characters that are regular whatever stands beside them."""
_ACCENTS = re.compile("[\u0300-\u036f]")
_LONGEST = 60


def fold(form: str, language: str) -> str:
    """Lower case, composed accents and straight quotes. Never take offsets from the result."""
    if letters := _letters(language):
        form = unicodedata.normalize("NFC", form).translate(letters)
    if form.isascii() or not _NOT_PLAIN.search(form):
        return form.lower()
    return regular(form).replace("İ", "i").lower()


@cache
def _letters(language: str) -> dict[int, str]:
    return {ord(old): new for old, new in profile(language).letters.items()}


def regular(form: str) -> str:
    """Composed accents, straight quotes and no ligatures, in the same case."""
    form = unicodedata.normalize("NFC", form)
    return form.translate(_TYPOGRAPHY) if _IRREGULAR.search(form) else form


def unaccented(text: str) -> str:
    if text.isascii():
        return text
    return _ACCENTS.sub("", unicodedata.normalize("NFD", text))


@cache
def _dictionary(language: str) -> tuple[DefaultStrategy, str] | None:
    from simplemma.strategies import DefaultStrategy
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    from phraseme.text.lemma_table import OneDictionary

    code = profile(language).lemma_dictionary or language
    if code not in SUPPORTED_LANGUAGES:
        return None
    return DefaultStrategy(dictionary_factory=OneDictionary(code)), code


@cache
def lemmatizer(language: str) -> Callable[[str], str | None]:
    """From a folded form to its lemma as a dictionary spells it, or None if it is not known."""
    if (dictionary := _dictionary(language)) is None:
        return lambda form: None
    strategy, code = dictionary

    def look_up(form: str) -> str | None:
        if not 0 < len(form) <= _LONGEST:
            return None
        # A word that was split from its clitic may have kept the hyphen.
        return strategy.get_lemma(form.strip("-") or form, code)

    return memoised(look_up)


def has_lemmas(language: str) -> bool:
    return _dictionary(language) is not None


@lru_cache(CACHED_WORDS // 4)
def is_word(word: str, language: str) -> bool:
    """Whether the dictionary itself lists a folded word; its rules accept far more."""
    dictionary = _dictionary(language)
    return dictionary is not None and dictionary[0].is_dictionary_member(word, dictionary[1])


def is_headword(word: str, language: str) -> bool:
    return is_word(word, language) and lemmatizer(language)(word) == word


def shared_length(one: str, other: str) -> int:
    """How many letters two words start with in common."""
    if one.startswith(other):
        return len(other)
    length = min(len(one), len(other) - 1)
    while not one.startswith(other[:length]):
        length -= 1
    return length


@lru_cache(CACHED_WORDS // 4)
def lemma_key(form: str, language: str) -> str:
    """What all the inflections of a word have in common."""
    folded = fold(form, language)
    return (lemmatizer(language)(folded) or folded).casefold()
