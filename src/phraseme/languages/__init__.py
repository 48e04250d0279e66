"""The ways in which people name a language."""

import re

from phraseme.errors import UsageError

UNKNOWN = "und"

_TABLE = """
ar ara Arabic|bg bul Bulgarian|ca cat Catalan|cs ces cze Czech|da dan Danish|de deu ger German
|el ell gre Greek|en eng English|es spa Spanish|et est Estonian|eu eus baq Basque
|fa fas per Farsi Persian|fi fin Finnish|fr fra fre French|ga gle Irish|he heb iw Hebrew
|hi hin Hindi|hr hrv Croatian|hu hun Hungarian|it ita Italian|ja jpn Japanese|ka kat geo Georgian
|lt lit Lithuanian|lv lav Latvian|mt mlt Maltese|nl nld dut Dutch|no nor Norwegian|pl pol Polish
|pt por Portuguese|ro ron rum Romanian|ru rus Russian|sk slk slo Slovak|sl slv Slovenian Slovene
|sr srp Serbian|sv swe Swedish|tr tur Turkish|uk ukr Ukrainian|zh zho chi Chinese
"""
_ROWS = [row.split() for row in _TABLE.split("|")]
_CODES = {alias.lower(): row[0] for row in _ROWS for alias in row}
_TAG = re.compile(r"([a-z]+)(?:[-_.][-_.a-z0-9]*)?")

NAMES = {row[0]: row[-1] for row in _ROWS}


def language_code(name: str) -> str:
    """``de`` for ``de``, ``DE``, ``de-AT``, ``deu`` or ``German``. Other codes pass unchanged."""
    found = _TAG.fullmatch(name.strip().lower())
    if found and (found[1] in _CODES or 2 <= len(found[1]) <= 3):
        return _CODES.get(found[1], found[1])
    raise UsageError(f"unknown language {name!r}; give its ISO 639 code, such as de or grc")
