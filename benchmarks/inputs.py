"""Inputs of any size. Words are counted as corpora count them, with the punctuation."""

import csv
import io
import lzma
import random
import re
from functools import cache
from html import escape
from itertools import chain, cycle
from pathlib import Path

import orjson

import phraseme
from phraseme import Sentence, files

PARSED = {
    "en": ["parseme-1.1/EN/test", "parseme-1.1/EN/train", "streusle/train"],
    "de": ["parseme-1.2/DE/test", "parseme-1.2/DE/dev"],
    "pl": ["parseme-1.1/PL/dev"],
}
WORD = re.compile(r"\w+|[^\w\s]")
_PARAGRAPH = 8
"""In sentences."""


@cache
def corpus(data: Path, name: str) -> list[Sentence]:
    stem = Path(name).name
    return list(
        phraseme.read(files.find((data / name).parent, f"{stem}.cupt", f"{stem}.parsemetsv"))
    )


def take(items, words, size=lambda sentence: len(sentence.forms)):
    """The first items that make so many words, or all of them, and how many words they have."""
    taken, total = [], 0
    for item in items:
        if total >= words:
            break
        taken.append(item)
        total += size(item)
    return taken, total


@cache
def _lines(data: Path, language: str) -> list[str]:
    paths = sorted((data / "raw" / language).glob("*.txt.xz"))
    texts = (lzma.decompress(path.read_bytes()).decode() for path in paths)
    lines = list(dict.fromkeys(chain.from_iterable(text.splitlines() for text in texts)))
    random.Random(0).shuffle(lines)
    return lines


def raw_lines(data: Path, language: str, words: int) -> tuple[list[str], int]:
    """Sentences from all of a language's sources, none of them twice."""
    return take(_lines(data, language), words, lambda line: len(WORD.findall(line)))


def _chunks(items, size):
    return [items[at : at + size] for at in range(0, len(items), size)]


def raw_file(data: Path, folder: Path, language: str, words: int) -> tuple[Path, int]:
    lines, total = raw_lines(data, language, words)
    path = folder / f"{language}-{words}.txt"
    path.write_text("".join("\n".join(p) + "\n\n" for p in _chunks(lines, _PARAGRAPH)), "utf-8")
    return path, total


def parsed_file(
    data: Path, folder: Path, language: str, words: int, *, repeat: bool = False
) -> tuple[Path, int]:
    """Parsed corpora are small, so without ``repeat`` there may be fewer words than asked for."""
    once = (sentence for name in PARSED[language] for sentence in corpus(data, name))
    sentences, total = take(cycle(once) if repeat else once, words)
    phraseme.write(sentences, path := folder / f"{language}-{words}.cupt", force=True)
    return path, total


def lexicon_file(data: Path, folder: Path, entries: int) -> Path:
    """Wiktionary's English idioms, filled up with random pairs and triples of real words."""
    idioms = (data / "idioms/en-wiktionary.txt").read_text("utf-8").splitlines()
    text = " ".join(raw_lines(data, "en", 1_000_000)[0])
    words, draw = sorted(set(re.findall(r"\b[a-z]{3,}\b", text))), random.Random(0)
    listed = dict.fromkeys(idioms[:entries])
    while len(listed) < entries:
        listed[" ".join(draw.sample(words, draw.choice((2, 3))))] = None
    (path := folder / "lexicon.txt").write_text("\n".join(listed), "utf-8")
    return path


def documents(lines: list[str]) -> dict[str, bytes]:
    """The same sentences in each format that is read, by its extension."""
    from tests import sample_documents as samples

    paragraphs = [" ".join(chunk) for chunk in _chunks(lines, _PARAGRAPH)]
    tagged = [f"<p>{escape(paragraph)}</p>\n" for paragraph in paragraphs]
    runs = (f"<w:p><w:r><w:t>{escape(paragraph)}</w:t></w:r></w:p>" for paragraph in paragraphs)
    times = (f"{n // 3600:02}:{n // 60 % 60:02}:{n % 60:02}" for n in range(len(lines)))
    cues = (
        f"{n}\n{time},000 --> {time},900\n{line}\n\n"
        for n, (time, line) in enumerate(zip(times, lines, strict=True), 1)
    )
    rows = [["text"], *([line] for line in lines)]
    csv.writer(table := io.StringIO()).writerows(rows)
    printable = [re.sub(r"[^ -~]|[()\\]", " ", line) for line in lines]
    return {
        "txt": "\n\n".join(paragraphs).encode(),
        "md": "\n\n".join(paragraphs).encode(),
        "html": samples.page("".join(tagged)).encode(),
        "srt": "".join(cues).encode(),
        "epub": samples.epub(*map("".join, _chunks(tagged, 50))),
        "docx": samples.docx("".join(runs)),
        "pdf": samples.pdf(*_chunks(printable, 40)),
        "jsonl": b"".join(orjson.dumps({"text": line}) + b"\n" for line in lines),
        "csv": table.getvalue().encode(),
        "xlsx": samples.xlsx(*rows),
        "parquet": samples.parquet(text=lines),
    }
