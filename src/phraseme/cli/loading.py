"""From a command's options to a tagger."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from phraseme import models
from phraseme.errors import UsageError
from phraseme.tagger import Tagger, load


@contextmanager
def _unimportable(*names: str) -> Iterator[None]:
    """LightGBM imports these wherever they are installed, which would double the start-up time."""
    absent: dict[str, Any] = dict.fromkeys(set(names) - set(sys.modules))
    sys.modules.update(absent)
    try:
        yield
    finally:
        for name in absent:
            del sys.modules[name]


def open_tagger(
    lang: str | None, model: Path | None, system: str | None, jobs: int | None, **options: Any
) -> Tagger:
    if jobs is not None:
        os.environ["OMP_NUM_THREADS"] = str(jobs)
        os.environ["TOKENIZERS_PARALLELISM"] = str(jobs > 1).lower()
    with _unimportable("pandas", "sklearn"):
        if model is not None:
            return load(model, lang=lang, system=system, **options)
        if lang is None:
            raise UsageError("choose a model with --lang or --model; `phraseme models` lists them")
        return load(models.folder_of(lang, system), lang=lang, **options)
