"""From the names of files, folders and globs to the files that they stand for."""

import glob
import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatch
from pathlib import Path

from phraseme import files
from phraseme.errors import InputError

_HIDDEN = {"thumbs.db", "desktop.ini"}
"""What Windows leaves in folders, beside Office's ~$ files and the names that start with a dot."""


def is_collection(name: str) -> bool:
    return os.path.isdir(name) or (not os.path.lexists(name) and glob.escape(name) != name)  # noqa: PTH112


def expand(names: Iterable[str], *, without: Path | None = None) -> list[tuple[Path, Path]]:
    """Each input file, with its name in the output.

    A folder or glob gives no file twice, and none that we made from another of the inputs. It does
    give a dangling link or an unreadable folder, so that reading it fails with the cause.
    """
    listed = [(name, _matches(name, without) if is_collection(name) else None) for name in names]
    taken = {os.path.realpath(name) for name, found in listed if found is None}
    real = {path: os.path.realpath(path) for _, found in listed for path, _ in found or ()}
    inputs, results, outputs = taken | set(real.values()), [], 0
    for name, found in listed:
        if found is None:
            results.append((Path(name), Path(Path(name).name)))
        kept = []
        # A file goes by its own name, not by that of a link to it.
        for path, relative in sorted(found or (), key=lambda pair: pair[0].is_symlink()):
            if real[path] not in taken:
                taken.add(real[path])
                if _is_made_from(real[path], inputs):
                    outputs += 1
                else:
                    kept.append((path, relative))
        results += sorted(kept)
    if outputs:
        cause = f"skipped {outputs} of the files, which phraseme made from the other inputs"
        warnings.warn(cause, stacklevel=2)
    return results


def _is_made_from(path: str, inputs: set[str]) -> bool:
    sources = (Path(path).parent / r.source for r in files.receipts(path) if r.source)
    return any(source != path and source in inputs for source in map(os.path.realpath, sources))


def _matches(name: str, without: Path | None) -> list[tuple[Path, Path]]:
    root = Path(name)
    while not root.is_dir():
        root = root.parent
    paths = list(_walk(root, Path(name).relative_to(root).parts or ["**"], set()))
    # An output inside the input folder is no input.
    output = without and Path(os.path.realpath(without))
    if output and not root.resolve().is_relative_to(output):
        paths = [path for path in paths if not Path(os.path.realpath(path)).is_relative_to(output)]
    stems = {files.bare(p).with_suffix("") for p in paths if files.extension(p) == "parsemetsv"}
    paths = [
        path
        for path in paths
        if not (files.extension(path) == "conllu" and files.bare(path).with_suffix("") in stems)
    ]
    if not paths:
        raise InputError(f"{name}: no files found")
    return [(path, path.relative_to(root)) for path in paths]


def _walk(folder: Path, pattern: Sequence[str], seen: set[tuple[str, int]]) -> Iterator[Path]:
    """As `glob` does, but each folder once, whatever links lead to it, and with no error hidden."""
    if (visit := (os.path.realpath(folder), len(pattern))) in seen:
        return
    seen.add(visit)
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: (entry.is_symlink(), entry.name))
    except OSError:
        yield folder
        return
    part, rest = pattern[0], pattern[1:]
    if part == "**" and rest:
        yield from _walk(folder, rest, seen)
    for entry in entries:
        is_hidden = entry.name.startswith((".", "~$")) and not part.startswith(entry.name[0])
        if is_hidden or entry.name.lower() in _HIDDEN or not fnmatch(entry.name, part):
            continue
        if not os.path.isdir(entry):  # noqa: PTH112
            if not rest and (os.path.isfile(entry) or not os.path.exists(entry)):  # noqa: PTH110, PTH113
                yield folder / entry.name
        elif part == "**" or rest:
            yield from _walk(folder / entry.name, pattern if part == "**" else rest, seen)
