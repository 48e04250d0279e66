"""From scored candidates to the MWEs of each sentence: one copy, for every system."""

from phraseme.decoding.candidates import (
    EMPTY,
    FLOOR,
    Candidates,
    Judge,
    identify,
    rows_of,
    stack,
    texts,
)
from phraseme.decoding.choosing import choose, decode
from phraseme.decoding.thresholds import best_threshold

__all__ = [
    "EMPTY",
    "FLOOR",
    "Candidates",
    "Judge",
    "best_threshold",
    "choose",
    "decode",
    "identify",
    "rows_of",
    "stack",
    "texts",
]
