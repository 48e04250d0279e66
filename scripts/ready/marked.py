"""Reading sentences in which brackets mark words, under headings."""

import re
from collections.abc import Iterator
from pathlib import Path


def read_marked(path: Path) -> Iterator[tuple[str, str, set[int]]]:
    """Each sentence's heading, its text, and the offsets of its marked characters."""
    heading = ""
    for line in path.read_text("utf-8").splitlines():
        if line.startswith("## "):
            heading = line[3:]
        elif line and not line.startswith("#"):
            text, marked = "", set()
            for rank, part in enumerate(re.split(r"[\[\]{}]", line)):
                marked.update(range(len(text), len(text) + len(part) * (rank % 2)))
                text += part
            yield heading, text, marked
