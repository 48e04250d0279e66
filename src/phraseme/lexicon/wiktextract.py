"""Wiktionary's multiword headwords, from the JSON objects that Wiktextract and kaikki.org give."""

from collections.abc import Mapping
from typing import Any

from phraseme.categories import NAME
from phraseme.lexicon.entries import MAX_ENTRY_WORDS, Entry

_CATEGORIES = {
    "verb": "VID",
    "noun": "NID",
    "name": NAME,
    "adj": "AdjID",
    **dict.fromkeys(("adv", "adv_phrase", "prep_phrase"), "AdvID"),
    **dict.fromkeys(("prep", "postp", "circumpos", "ambiposition"), "AdpID"),
    "conj": "ConjID",
    **dict.fromkeys(("det", "article", "num"), "DetID"),
    **dict.fromkeys(("intj", "phrase", "proverb"), "IntjID"),
    "pron": "PronID",
}
_NO_WORDS = {"affix", "circumfix", "infix", "interfix", "prefix", "suffix", "root"}
_NO_WORDS |= {"character", "punct", "romanization", "symbol", "soft-redirect", "hard-redirect"}
_LITERAL = "Used other than"
"""How Wiktionary starts the sense that only points to the single words."""


def is_wiktextract(record: Mapping[str, Any]) -> bool:
    return "redirect" in record or ("word" in record and ("pos" in record or "senses" in record))


def entry_of(record: Mapping[str, Any]) -> Entry | None:
    """None for a single word, and for a mere inflected form such as "kicked the bucket"."""
    words = record.get("word", "").split()
    if not 1 < len(words) <= MAX_ENTRY_WORDS or record.get("pos") in _NO_WORDS:
        return None
    senses = [sense for sense in record.get("senses") or [{}] if not _is_inflection(sense)]
    if not senses or _is_inflection(record):
        return None
    glosses = (gloss for sense in senses for gloss in sense.get("glosses", ()))
    meaning = next((gloss for gloss in glosses if not gloss.startswith(_LITERAL)), "")
    category = _CATEGORIES.get(record.get("pos", ""), "")
    return Entry(" ".join(words), category, meaning=" ".join(meaning.split()))


def _is_inflection(sense: Mapping[str, Any]) -> bool:
    return bool(sense.get("form_of")) or "form-of" in sense.get("tags", ())
