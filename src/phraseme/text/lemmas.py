"""Folding away differences of spelling, and finding lemmas."""

import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache

CACHED_WORDS = 100_000
"""The size of each cache of word types, which bounds memory on endless new words."""

_TYPOGRAPHY = str.maketrans(
    {"’": "'", "‘": "'", "ʼ": "'", "“": '"', "”": '"', "‐": "-", "‑": "-", "İ": "i"}
    | dict.fromkeys("\u00ad\u200b\u200e\u200f\u2060\ufeff", "")
)
_DOTLESS = ("tr", "az")
_SIMPLEMMA_CODES = {"no": "nb", "sr": "hbs", "hr": "hbs", "bs": "hbs"}
_LONGEST = 60


def fold(form: str, language: str) -> str:
    """Lower case, composed accents and straight quotes. Never take offsets from the result."""
    if language in _DOTLESS:
        form = unicodedata.normalize("NFC", form).replace("I", "ı")
    if form.isascii():
        return form.lower()
    return unicodedata.normalize("NFC", form).translate(_TYPOGRAPHY).lower()


def unaccented(text: str) -> str:
    if text.isascii():
        return text
    return "".join(c for c in unicodedata.normalize("NFD", text) if not "\u0300" <= c <= "\u036f")


@cache
def lemmatizer(language: str) -> Callable[[str], str | None]:
    """From a folded form to its lemma as a dictionary spells it, or None if it is not known."""
    from simplemma.strategies import DefaultStrategy
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    code = _SIMPLEMMA_CODES.get(language, language)
    if code not in SUPPORTED_LANGUAGES:
        return lambda form: None
    # The plain dictionaries are quicker to ask but slower to load, and Polish takes 400 MB.
    strategy = DefaultStrategy(low_memory=True)

    @lru_cache(CACHED_WORDS)
    def look_up(form: str) -> str | None:
        # A word that was split from its clitic may have kept the hyphen.
        return strategy.get_lemma(form.strip("-") or form, code)

    return lambda form: look_up(form) if 0 < len(form) <= _LONGEST else None


@lru_cache(CACHED_WORDS // 4)
def lemma_key(form: str, language: str) -> str:
    """What all the inflections of a word have in common."""
    folded = fold(form, language)
    return (lemmatizer(language)(folded) or folded).casefold()
