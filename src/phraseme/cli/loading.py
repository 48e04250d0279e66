"""From a command's options to a tagger."""

import os
from pathlib import Path
from typing import Any

from phraseme import models
from phraseme.errors import UsageError
from phraseme.tagger import Tagger, load


def open_tagger(
    lang: str | None, model: Path | None, system: str | None, jobs: int | None, **options: Any
) -> Tagger:
    if jobs is not None:
        os.environ["OMP_NUM_THREADS"] = str(jobs)
        os.environ["TOKENIZERS_PARALLELISM"] = str(jobs > 1).lower()
    if model is not None:
        return load(model, lang=lang, system=system, **options)
    if lang is None:
        raise UsageError("choose a model with --lang or --model; `phraseme models` lists them")
    return load(models.folder_of(lang, system), lang=lang, **options)
