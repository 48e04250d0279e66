"""What a neural run leaves on disk: a log of its epochs and, until it ends, a checkpoint."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import orjson

from phraseme import files

CHECKPOINT = "state.pt"
_LOG = "metrics.jsonl"


def write_log(epochs: Iterable[Mapping[str, Any]], folder: Path) -> None:
    files.write_text((orjson.dumps(epoch).decode() + "\n" for epoch in epochs), folder / _LOG)


def read_log(folder: Path) -> list[dict[str, Any]]:
    return [orjson.loads(line) for line in (folder / _LOG).read_bytes().splitlines()]


def model_folder(checkpoint: Path | None) -> Path | None:
    """Where a run saves its model: ``out``, for the checkpoint ``out.checkpoint``."""
    return checkpoint.with_suffix("") if checkpoint and checkpoint.suffix else None


def clear_checkpoint(folder: Path) -> None:
    """Remove what a finished run kept in order to resume, and nothing else."""
    for name in CHECKPOINT, _LOG:
        (folder / name).unlink(missing_ok=True)
        files.remove_drafts(folder / name)
    with suppress(OSError):
        folder.rmdir()
