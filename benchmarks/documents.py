"""What documents cost: an e-book beside its plain text, and the memory for a long Parquet file.

    PYTHONPATH=tests python -m benchmarks.documents BOOK.txt

The book is English prose with blank lines between paragraphs; it is repeated up to 200,000 words.
"""

import os
import subprocess
import sys
import tempfile
from html import escape
from itertools import cycle
from pathlib import Path

from phraseme.views.tables import Table

WORDS = 200_000
CHAPTERS = 40


def make(book, folder):
    """Run in a process of its own, since a child starts with its parent's peak memory."""
    import sample_documents

    paragraphs, words = [], 0
    for paragraph in cycle(book.read_text("utf-8").split("\n\n")):
        paragraphs.append(paragraph)
        if (words := words + len(paragraph.split())) >= WORDS:
            break
    (folder / "book.txt").write_text("\n\n".join(paragraphs), "utf-8")
    size = len(paragraphs) // CHAPTERS + 1
    tagged = [f"<p>{escape(paragraph)}</p>\n" for paragraph in paragraphs]
    chapters = ["".join(tagged[at : at + size]) for at in range(0, len(tagged), size)]
    (folder / "book.epub").write_bytes(sample_documents.epub(*chapters))
    for rows in 100_000, 1_000_000:
        texts = [("Give it up", None, "No")[row % 3] for row in range(rows)]
        table = sample_documents.parquet(id=range(rows), text=texts)
        (folder / f"{rows}.parquet").write_bytes(table)


def cost(folder, source, target):
    command = [sys.executable, "-m", "phraseme", "tag", source, "--lang=en", "-o", target]
    _, status, usage = os.wait4(subprocess.Popen(command, cwd=folder).pid, 0)
    if status:
        sys.exit(f"{source} failed")
    seconds = usage.ru_utime + usage.ru_stime
    return [f"{source} to {Path(target).suffix}", f"{seconds:.1f}", f"{usage.ru_maxrss / 1024:.0f}"]


def main():
    from multiprocessing import Process

    with tempfile.TemporaryDirectory() as scratch:
        (maker := Process(target=make, args=(Path(sys.argv[1]), Path(scratch)))).start()
        maker.join()
        runs = [("book.txt", "a.jsonl"), ("book.epub", "b.jsonl"), ("book.epub", "c.epub")]
        runs += [("100000.parquet", "d.parquet"), ("1000000.parquet", "e.parquet")]
        rows = [cost(scratch, *run) for run in runs]
    print(Table("", ["run", "CPU seconds", "peak MB"], rows).markdown())


if __name__ == "__main__":
    main()
