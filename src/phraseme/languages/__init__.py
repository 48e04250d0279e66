"""What is particular to each language, as data: its names, and a profile of its grammar."""

import re
import tomllib
from pathlib import Path

from phraseme.errors import UsageError

UNKNOWN = "und"

_ALIASES: dict[str, list[str]] = tomllib.loads(
    Path(__file__).with_name("names.toml").read_text("utf-8")
)
_CODES = {alias.lower(): code for code, aliases in _ALIASES.items() for alias in aliases}
_TAG = re.compile(r"([a-z]+)(?:[-_.][-_.a-z0-9]*)?")

NAMES = {code: aliases[-1] for code, aliases in _ALIASES.items()}


def language_code(name: str) -> str:
    """``de`` for ``de``, ``DE``, ``de-AT``, ``deu`` or ``German``. Other codes pass unchanged."""
    found = _TAG.fullmatch(name.strip().lower())
    if found and (found[1] in _CODES or 2 <= len(found[1]) <= 3):
        return _CODES.get(found[1], found[1])
    raise UsageError(f"unknown language {name!r}; give its ISO 639 code, such as de or grc")
