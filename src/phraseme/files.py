"""Opening files, compressed or not, and replacing them whole or not at all."""

import bz2
import glob
import gzip
import hashlib
import io
import json
import lzma
import os
import re
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from stat import S_ISDIR, S_ISREG
from typing import IO, Any

from phraseme.errors import InputError, OutputError, describe

StrPath = str | os.PathLike[str]

_COMPRESSIONS: dict[str, Any] = {".gz": gzip, ".xz": lzma, ".bz2": bz2}
_DESCRIPTOR = re.compile(r"/dev/std(in|out|err)|/(dev|proc/\w+)/fd/\d+")
_ATTRIBUTE = "user.phraseme.receipt"


def bare(path: StrPath) -> Path:
    """The path without its ``.gz``, ``.xz`` or ``.bz2``."""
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
        if sys.stdin is None:
            raise InputError("standard input is closed")
        return open(sys.stdin.fileno(), "rb", closefd=False)
    stream: IO[bytes] = _COMPRESSIONS.get(Path(path).suffix.lower(), io).open(path, "rb")
    return stream


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "phraseme")


def digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _hidden(path: Path, ending: str) -> Path:
    """A file beside this one, whose name fits in the 255 bytes that file systems allow."""
    name = os.fsencode(path.name)
    short = path.name if len(name) <= 230 else hashlib.sha256(name).hexdigest()
    return path.with_name(f".{short}.{ending}")


def _beside(path: Path, ending: str) -> Path:
    return _hidden(path, f"{secrets.token_hex(4)}.{ending}")


def same(first: StrPath | int, second: StrPath) -> bool:
    """Whether two paths or descriptors lead to one file or folder. ``-`` is standard input."""
    try:
        one, other = (os.stat(0 if path == "-" else path) for path in (first, second))  # noqa: PTH116
    except OSError:
        return False
    return os.path.samestat(one, other) and (S_ISREG(one.st_mode) or S_ISDIR(one.st_mode))


def is_stream(path: StrPath) -> bool:
    """Whether this is a pipe, a device or an open descriptor, which cannot be replaced."""
    if path == "-" or _DESCRIPTOR.fullmatch(os.path.abspath(path)):  # noqa: PTH100
        return True
    return Path(path).exists() and not Path(path).is_file() and not Path(path).is_dir()


@dataclass(frozen=True, slots=True)
class Receipt:
    """What we note of an output, so that a later run can tell it from a person's work."""

    digest: str = ""
    source: str | None = None
    """Its first input, relative to its folder. For a file rewritten in place, its own name."""
    tagged: bool = False
    """Whether its MWEs are a model's."""
    signature: str = ""
    """A digest of the input, model and options of a shard."""


def leave_receipt(
    path: Path, receipt: Receipt, *, draft: Path | None = None, beside: bool = False
) -> None:
    """Record that we wrote this file, or the draft that is about to replace it.

    The receipt is an extended attribute. It is a hidden file where the file system has none, and
    also if asked for ``beside``, so that it is copied with the folder.
    """
    receipt = replace(receipt, digest=digest(draft or path))
    if sys.platform == "linux":
        with suppress(OSError):
            os.setxattr(draft or path, _ATTRIBUTE, json.dumps(asdict(receipt)).encode())
            if not beside:
                return
    # Until the draft is renamed, the earlier file needs its receipt too.
    kept = [receipt, *filter(None, [receipt_of(path) if draft else None])]
    with replacing(_hidden(path, "done")) as stream:
        stream.writelines(json.dumps(asdict(each)).encode() + b"\n" for each in kept)


def receipts(path: StrPath) -> Iterator[Receipt]:
    """The receipts of a file, whether or not it has been changed since."""
    path, lines = Path(os.path.realpath(path)), []
    if sys.platform == "linux":
        with suppress(OSError):
            lines.append(os.getxattr(path, _ATTRIBUTE))
    with suppress(OSError):
        lines += _hidden(path, "done").read_bytes().splitlines()
    for line in lines:
        with suppress(ValueError, TypeError):
            # The first release wrote a signature, a space and the digest.
            yield Receipt(**json.loads(line)) if b"{" in line else Receipt(line[-64:].decode())


def receipt_of(path: StrPath) -> Receipt | None:
    """The receipt of a file that we wrote and that nobody has changed since."""
    found = list(receipts(path))
    content = digest(Path(path)) if found and Path(path).is_file() else None
    return next((receipt for receipt in found if receipt.digest == content), None)


def guard_output(
    path: StrPath,
    *,
    reads: Iterable[StrPath | None] = (),
    force: bool = False,
    lossless: bool = False,
) -> None:
    """Refuse an output that would replace something that cannot be made again.

    That is a read-only file, one of the files or folders that the run ``reads``, and any file with
    content but no valid receipt: a person made or corrected it. A folder is refused if it holds
    something that is read. ``lossless`` says that the output keeps all that the file has now.
    """
    if path == "-" and not force and any(same(1, read) for read in reads if read):
        raise OutputError("standard output is an input of this run")
    if force or is_stream(path):
        return
    try:
        status = Path(path).stat()
    except FileNotFoundError:
        return
    except OSError as error:
        raise OutputError(describe(error)) from None
    target, is_folder = Path(path).resolve(), S_ISDIR(status.st_mode)

    def is_read(read: StrPath) -> bool:
        inner, outer = (Path(os.path.realpath(read)), target) if is_folder else (target, read)
        return any(same(folder, outer) for folder in (inner, *inner.parents))

    if not status.st_mode & 0o222 or not os.access(path, os.W_OK):
        cause = "is read-only"
    elif lossless:
        return
    elif any(map(is_read, filter(None, reads))):
        cause = f"{'holds' if is_folder else 'is'} an input of this run"
    elif is_folder or not status.st_size:
        return
    elif (receipt := receipt_of(path)) is None:
        cause = "was not written by phraseme, or has been changed since"
    elif receipt.source == target.name:
        cause = "was rewritten in place, so it cannot be made again"
    else:
        return
    raise OutputError(f"{path}: {cause}; choose another output, or replace it with --force")


def _lock(descriptor: int) -> bool:
    """Take a lock that ends with this process; False if another has it."""
    # Windows needs none, since it refuses to delete a file that is open.
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            return not isinstance(error, BlockingIOError)
    return True


def remove_drafts(path: Path) -> None:
    """Delete what killed runs left of their attempts to replace a file. Live runs lock theirs."""
    stem = glob.escape(_hidden(path, "").name)
    for draft in path.parent.glob(f"{stem}{'[0-9a-f]' * 8}.part"):
        with suppress(OSError):
            with draft.open("r+b") as stream:
                if _lock(stream.fileno()) and sys.platform != "win32":
                    draft.unlink()
            if sys.platform == "win32":
                draft.unlink()


def _new_draft(target: Path) -> tuple[Path, IO[bytes]]:
    while True:
        draft = _beside(target, "part")
        stream = draft.open("xb")
        # Another run may have taken it for abandoned just before it was locked.
        if _lock(stream.fileno()) and draft.exists():
            return draft, stream
        stream.close()


@contextmanager
def replacing(path: StrPath, receipt: Receipt | None = None) -> Iterator[IO[bytes]]:
    """A stream whose bytes take the place of the file only if the block ends without an error."""
    if is_stream(path) or Path(path).is_dir():
        # Appending, since /dev/stdout may stand for a log that the shell opened with >>.
        with Path(path).open("ab") as device:
            yield device
        return
    with suppress(FileNotFoundError):
        Path(path).stat()  # A loop of links is an OSError here, and a RuntimeError in `resolve`.
    target = Path(path).resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(2, "No such folder", str(Path(path).parent))
    draft, stream = _new_draft(target)
    try:
        with stream:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
            if receipt:
                leave_receipt(target, receipt, draft=draft)
            if sys.platform == "win32":
                stream.close()
            draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
    remove_drafts(target)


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


@contextmanager
def writing(path: StrPath) -> Iterator[IO[bytes]]:
    """An output, compressed as its name says, with a receipt; ``-`` is standard output."""
    if path == "-":
        if sys.stdout is None:
            raise OutputError("standard output is closed")
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    # The files in a draft of a folder are no outputs by themselves.
    with replacing(path, None if Path(path).parent.match(".*.part") else Receipt()) as raw:
        packers: dict[str, Any] = {
            # No name and no date inside, so that equal data gives equal files.
            ".gz": lambda: gzip.GzipFile("", "wb", 6, raw, mtime=0),
            ".xz": lambda: lzma.LZMAFile(raw, "wb"),  # noqa: SIM115
            ".bz2": lambda: bz2.BZ2File(raw, "wb"),
        }
        with packers.get(Path(path).suffix.lower(), lambda: nullcontext(raw))() as stream:
            yield stream


def write_text(parts: Iterable[str], path: StrPath) -> None:
    """Write UTF-8 through `writing`."""
    with writing(path) as stream:
        stream.writelines(part.encode() for part in parts)
