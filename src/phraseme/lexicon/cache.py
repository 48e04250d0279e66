"""A user's list, indexed. The index of a long one is kept on disk, so that it is built once."""

import hashlib
import os
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import orjson

from phraseme import files
from phraseme.lexicon.dictionary import Dictionary
from phraseme.lexicon.entries import Entry
from phraseme.lexicon.members import EntryParser

LONG_LIST = 2000
_MOST_KEPT = 8


def indexed(entries: Sequence[Entry], parser: EntryParser, model: Callable[[], str]) -> Dictionary:
    """``model`` gives a fingerprint of all that the parser has from its model."""
    if len(entries) < LONG_LIST:
        dictionary = Dictionary.build(entries, parser)
    else:
        dictionary = _cached(entries, parser, model())
    if dictionary.unmatchable:
        warnings.warn(_unmatchable(dictionary), stacklevel=4)
    return dictionary


def _cached(entries: Sequence[Entry], parser: EntryParser, model: str) -> Dictionary:
    rows = [(entry.expression, entry.category, entry.meaning) for entry in entries]
    digest = hashlib.sha256(orjson.dumps([model, parser.morphology.profile, rows]))
    # Another release may read an entry otherwise.
    for source in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(source.read_bytes())
    path = files.cache_folder() / f"{digest.hexdigest()[:32]}.npz"
    with suppress(OSError, ValueError, EOFError, zipfile.BadZipFile), np.load(path) as arrays:
        return Dictionary.from_arrays(arrays)
    dictionary = Dictionary.build(entries, parser)
    # Where nothing can be written, the list is indexed each time.
    with suppress(OSError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with files.replacing(path) as stream:
            np.savez(stream, allow_pickle=False, **dictionary.arrays())
        for stale in sorted(path.parent.glob("*.npz"), key=os.path.getmtime)[:-_MOST_KEPT]:
            stale.unlink()
    return dictionary


def _unmatchable(dictionary: Dictionary) -> str:
    by_reason = defaultdict(list)
    for entry, reason in dictionary.unmatchable.items():
        by_reason[reason].append(dictionary.headwords[entry])
    reasons = [
        f"{len(own):,} with {why}, such as {own[0][:40]!r}" for why, own in by_reason.items()
    ]
    counts = f"{len(dictionary.unmatchable):,} of the lexicon's {len(dictionary.headwords):,}"
    return f"{counts} entries cannot match: {'; '.join(reasons)}"
