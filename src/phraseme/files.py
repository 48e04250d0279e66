"""Opening files, compressed or not, and replacing them whole or not at all."""

import glob
import gzip
import hashlib
import io
import lzma
import os
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any

StrPath = str | os.PathLike[str]

_COMPRESSIONS: dict[str, Any] = {".gz": gzip, ".xz": lzma}


def bare(path: StrPath) -> Path:
    """The path without its ``.gz`` or ``.xz``."""
    path = Path(path)
    return path.with_suffix("") if path.suffix.lower() in _COMPRESSIONS else path


def extension(path: StrPath) -> str:
    """The extension that tells a file's format, in lower case and without its dot."""
    return bare(path).suffix.lower()[1:]


def find(folder: Path, *names: str) -> Path | None:
    """The first of these files that is in the folder, compressed or not."""
    paths = (folder / (name + suffix) for name in names for suffix in ("", *_COMPRESSIONS))
    return next((path for path in paths if path.is_file()), None)


def open_bytes(path: StrPath) -> IO[bytes]:
    """Open a file for reading; ``-`` is standard input, which closing leaves open."""
    if path == "-":
        return open(sys.stdin.fileno(), "rb", closefd=False)
    stream: IO[bytes] = _COMPRESSIONS.get(Path(path).suffix.lower(), io).open(path, "rb")
    return stream


def digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def remove_drafts(path: Path) -> None:
    """Delete what killed runs left of their attempts to replace a file."""
    for draft in path.parent.glob(f".{glob.escape(path.name)}.{'[0-9a-f]' * 8}.part"):
        draft.unlink(missing_ok=True)


def _beside(path: Path, ending: str) -> Path:
    return path.with_name(f".{path.name[:100]}.{secrets.token_hex(4)}.{ending}")


@contextmanager
def replacing(path: StrPath) -> Iterator[IO[bytes]]:
    """A stream whose bytes take the place of the file only if the block ends without an error."""
    if Path(path).exists() and not Path(path).is_file():
        with Path(path).open("wb") as device:
            yield device
        return
    target = Path(path).resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(2, "No such folder", str(Path(path).parent))
    draft = _beside(target, "part")
    try:
        with draft.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def replacing_folder(target: Path) -> Iterator[Path]:
    """An empty folder that takes the place of the target if the block ends without an error."""
    target = target.resolve()
    draft, earlier = _beside(target, "part"), _beside(target, "old")
    draft.mkdir(parents=True)
    try:
        yield draft
        if target.exists():
            target.rename(earlier)
        draft.rename(target)
    finally:
        if earlier.exists() and not target.exists():
            earlier.rename(target)
        shutil.rmtree(draft, ignore_errors=True)
        shutil.rmtree(earlier, ignore_errors=True)


def write_text(parts: Iterable[str], path: StrPath) -> None:
    """Write UTF-8 to a file, compressed as its name says; ``-`` is standard output."""
    if path == "-":
        sys.stdout.flush()
        sys.stdout.buffer.writelines(part.encode() for part in parts)
        sys.stdout.buffer.flush()
        return
    with replacing(path) as raw:
        packers = {
            # No name and no date inside, so that equal data gives equal files.
            ".gz": lambda: gzip.GzipFile("", "wb", 6, raw, mtime=0),
            ".xz": lambda: lzma.LZMAFile(raw, "wb"),  # noqa: SIM115
        }
        with packers.get(Path(path).suffix.lower(), lambda: nullcontext(raw))() as stream:
            stream.writelines(part.encode() for part in parts)
