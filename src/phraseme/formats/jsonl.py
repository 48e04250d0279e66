"""JSON Lines: one object a sentence, with offsets into the input that it came from."""

from collections.abc import Callable
from typing import Any, TypeVar

import orjson

from phraseme.corpus import Mwe, Passage, Sentence
from phraseme.errors import InputError
from phraseme.formats.blocks import Block

T = TypeVar("T")


def as_json(sentence: Sentence) -> dict[str, Any]:
    passage = sentence.passage
    return {
        "text": passage.text,
        "start": passage.start,
        "words": [
            {"form": form, "start": start, "end": end}
            for form, (start, end) in zip(sentence.forms, passage.spans, strict=True)
        ],
        "mwes": [
            {
                "words": mwe.words,
                "spans": mwe.spans,
                "text": mwe.text,
                "lemma": mwe.lemma,
                "category": mwe.category,
                "score": mwe.score,
                "seen": mwe.seen,
                "listed": mwe.listed,
                "meaning": mwe.meaning,
            }
            for mwe in sentence.mwes
        ],
    }


def render(sentence: Sentence) -> str:
    return orjson.dumps(as_json(sentence), option=orjson.OPT_APPEND_NEWLINE).decode()


def parse(block: Block, split: Callable[[str, int, tuple[str, int]], Sentence]) -> list[Sentence]:
    """Read the sentences of a block; ``split`` finds the words of those that give only text."""
    sentences = []
    for number, line in enumerate(block.text.split("\n"), block.line):
        if line := line.lstrip("\ufeff").strip():
            try:
                sentence = _sentence(orjson.loads(line), split, (block.name, number))
            except orjson.JSONDecodeError as error:
                raise InputError.at(block.name, number, f"not JSON: {error.msg}") from None
            except ValueError as error:
                raise InputError.at(block.name, number, str(error)) from None
            if sentence.forms:
                sentences.append(sentence)
    return sentences


def _field(record: object, key: str, kind: type[T]) -> T:
    value = record.get(key) if isinstance(record, dict) else None
    if type(value) is not kind:
        raise ValueError(f"expected an object whose {key!r} is of type {kind.__name__}")
    return value


def _optional(record: dict[str, Any], key: str, kind: type[T]) -> T | None:
    return None if record.get(key) is None else _field(record, key, kind)


def _sentence(
    record: Any, split: Callable[[str, int, tuple[str, int]], Sentence], origin: tuple[str, int]
) -> Sentence:
    text, start = _field(record, "text", str), _optional(record, "start", int) or 0
    if (words := _optional(record, "words", list)) is None:
        if record.get("mwes"):
            raise ValueError("'mwes' needs 'words'")
        return split(text, start, origin)
    forms = [_field(word, "form", str) for word in words]
    spans = [(_field(word, "start", int), _field(word, "end", int)) for word in words]
    if not all(start <= a <= b <= start + len(text) for a, b in spans) or spans != sorted(spans):
        raise ValueError("the words' offsets must rise and lie inside the sentence")
    # A form may differ from what is written, but offsets that take in a space have slipped.
    for form, (a, b) in zip(forms, spans, strict=True):
        if (written := text[a - start : b - start]) != form and written != written.strip():
            raise ValueError(
                f"the offsets of {form[:40]!r} give {written[:40]!r}; they must count the code "
                "points of the text as it stands"
            )
    sentence = Sentence(forms, Passage(text, start, spans), origin=origin)
    mwes = _optional(record, "mwes", list)
    return sentence if mwes is None else sentence.with_mwes(_mwe(m, len(forms)) for m in mwes)


def _mwe(record: Any, length: int) -> Mwe:
    words = _field(record, "words", list)
    if not words or not all(type(i) is int and 0 <= i < length for i in words):
        raise ValueError(f"an MWE's 'words' must be indices from 0 to {length - 1}")
    whole = type(record.get("score")) is int
    return Mwe(
        tuple(sorted(set(words))),
        _field(record, "category", str),
        _optional(record, "lemma", str) or "",
        float(record["score"]) if whole else _optional(record, "score", float),
        _optional(record, "seen", bool),
        meaning=_optional(record, "meaning", str),
        listed=bool(_optional(record, "listed", bool)),
    )
