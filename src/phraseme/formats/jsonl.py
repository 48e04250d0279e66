"""JSON Lines: one object a sentence, with offsets into the input that it came from."""

import json
import re
from dataclasses import replace
from typing import Any

import orjson

from phraseme.corpus import Mwe, Passage, Record, Sentence
from phraseme.errors import InputError
from phraseme.formats import documents, plain, records
from phraseme.formats.blocks import Block
from phraseme.formats.documents import Document
from phraseme.formats.records import PREFIX
from phraseme.text.words import Splitter

as_json = Sentence.as_json

MAX_CONTAINERS = 1_000_000

_LONG_NUMBER = re.compile(r"[0-9]{19}")
"""orjson would round an ID of more than 64 bits."""


def render(sentence: Sentence) -> str:
    """A sentence; or a record, from `records.merged`, with the user's own fields first."""
    line = sentence.as_json()
    if sentence.record:
        del line["text"]
        own = sentence.record.fields
        line = {**own, **{PREFIX + key if key in own else key: v for key, v in line.items()}}
    return dumps(line) + "\n"


def dumps(value: object) -> str:
    try:
        return orjson.dumps(value, default=str).decode()
    except orjson.JSONEncodeError:
        # A number of more than 64 bits, or a file name that is not UTF-8.
        return json.dumps(value, default=str)


def parse(
    block: Block, splitter: Splitter, *, column: str | None = None, lines: bool = False
) -> list[Sentence]:
    """The sentences of a block. A record with no words gives one sentence with none."""
    sentences, has_column = [], False
    for number, line in enumerate(block.text.split("\n"), block.line):
        if line := line.lstrip("\ufeff").strip():
            try:
                if len(line) > MAX_CONTAINERS and sum(map(line.count, "[{")) > MAX_CONTAINERS:
                    raise ValueError(f"a line with more than {MAX_CONTAINERS:,} lists and objects")
                fields = orjson.loads(line)
                if not isinstance(fields, dict):
                    raise ValueError("expected an object")
                if _LONG_NUMBER.search(line):
                    fields = json.loads(line)
                has_column = has_column or column in fields
                sentences += _sentences(fields, (block.name, number), splitter, column, lines)
            except InputError:
                raise
            except orjson.JSONDecodeError as error:
                raise InputError.at(block.name, number, f"not JSON: {error.msg}") from None
            except (ValueError, RecursionError) as error:
                raise InputError.at(block.name, number, str(error)) from None
    if column and sentences and not has_column and not block.offset:
        raise records.no_column(block.name, column, sentences[0].fields)
    return sentences


def _field[T](record: object, key: str, kind: type[T]) -> T:
    value = record.get(key) if isinstance(record, dict) else None
    if type(value) is not kind:
        raise ValueError(f"expected an object whose {key!r} is of type {kind.__name__}")
    return value


def _optional[T](record: dict[str, Any], key: str, kind: type[T]) -> T | None:
    return None if record.get(key) is None else _field(record, key, kind)


def _sentences(
    fields: dict[str, Any],
    origin: tuple[str, int],
    splitter: Splitter,
    column: str | None,
    lines: bool,
) -> list[Sentence]:
    key = column or "text"
    if column is None and key not in fields:
        raise ValueError("no field 'text'; name the one with the text with --column")
    text = _optional(fields, key, str) or ""
    ours = _take_ours(fields)
    # Tagging our own output again needs no record, and gives a line of the same shape.
    record = None if ours and text and list(fields) == ["text"] else Record(fields, key)
    if ours:
        sentence = _split_sentence(text, ours, origin)
        return [replace(sentence, record=record and replace(record, start=sentence.start))]
    if column:
        document = Document(text, {"file": origin[0], "line": origin[1]}, record=record)
        return documents.sentences(document, splitter, lines=lines)
    return [replace(plain.split(text, 0, origin, splitter), record=record)]


def _take_ours(fields: dict[str, Any]) -> dict[str, Any]:
    """Remove and return what we wrote into a record. The user's fields may have the same names."""
    names = {
        name: PREFIX + name if PREFIX + name in fields else name
        for name in ("start", "words", "mwes", "place", "anchors")
    }
    words, mwes, place = (fields.get(names[name]) for name in ("words", "mwes", "place"))
    if not _lists(words, "form") and not (words == [] and names["mwes"] in fields):
        if _lists(mwes, "category"):
            raise ValueError("'mwes' needs 'words'")
        return {}
    if not isinstance(place, dict) or "file" not in place:
        del names["place"], names["anchors"]
    return {name: fields.pop(key) for name, key in names.items() if key in fields}


def _lists(value: object, key: str) -> bool:
    """Whether this is a list of objects with that key."""
    return isinstance(value, list) and any(isinstance(v, dict) and key in v for v in value[:1])


def _split_sentence(text: str, ours: dict[str, Any], origin: tuple[str, int]) -> Sentence:
    start, words = _optional(ours, "start", int) or 0, ours["words"]
    forms = [_field(word, "form", str) for word in words]
    spans = [(_field(word, "start", int), _field(word, "end", int)) for word in words]
    pairs = _optional(ours, "anchors", list) or []
    if not all(type(pair) is list and list(map(type, pair)) == [int, int] for pair in pairs):
        raise ValueError("each of the 'anchors' must be an offset and an index")
    passage = Passage(text, start, spans, sorted(map(tuple, pairs)))
    end = spans[-1][1] if pairs and spans else start + len(text)
    if not all(start <= a <= b <= end for a, b in spans) or spans != sorted(spans):
        raise ValueError("the words' offsets must rise and lie inside the sentence")
    # A form may differ from what is written, but offsets that take in a space have slipped.
    for form, span in zip(forms, spans, strict=True):
        if (written := passage.quote([span])) != form and written != written.strip():
            raise ValueError(
                f"the offsets of {form[:40]!r} give {written[:40]!r}; they must count the code "
                "points of the text as it stands"
            )
    sentence = Sentence(forms, passage, origin=origin, location=ours.get("place"))
    mwes = _optional(ours, "mwes", list)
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
