"""Rows and JSON records: each one that goes in comes out, whatever its number of sentences."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count, groupby

from phraseme.corpus import Mwe, Passage, Sentence
from phraseme.errors import InputError

PREFIX = "phraseme_"
"""Before the name of a field of ours, where the user has one of that name."""


def free_name(name: str, taken: Container[object]) -> str:
    numbered = (f"{PREFIX}{name}_{n}" if n > 1 else PREFIX + name for n in count(1))
    return name if name not in taken else next(each for each in numbered if each not in taken)


def no_column(name: str, column: str | None, titles: Iterable[object]) -> InputError:
    listed = ", ".join(str(title)[:30] for title in titles if title not in (None, ""))
    known = " ".join(listed.split())[:300]
    lack = f"no column {column!r}" if column else "name the column of text with --column"
    return InputError(f"{name}: {lack}; it has {known or 'none'}")


def with_words(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """The sentences that have words. The others travel with a neighbour, for `with_empties`."""
    held, empties = None, []
    for sentence in sentences:
        if not sentence.forms:
            empties.append(sentence)
            continue
        if held:
            yield held
        held = replace(sentence, empties=(empties, ())) if empties else sentence
        empties = []
    if held:
        yield replace(held, empties=(held.empties[0], empties)) if empties else held


def with_empties(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    for sentence in sentences:
        before, after = sentence.empties
        for each in (*before, sentence, *after):
            yield each.with_mwes(()) if sentence.annotated and not each.forms else each


def merged(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """One sentence for each record, with all its words and MWEs. Other sentences stay apart."""
    for record, group in groupby(sentences, lambda sentence: sentence.record):
        if record is None:
            yield from group
        else:
            text = record.fields.get(record.column)
            yield _merge(list(group), "" if text is None else str(text), record.start)


def _merge(sentences: Sequence[Sentence], text: str, start: int) -> Sentence:
    first = sentences[0]
    if len(sentences) == 1 and (first.start, first.text) == (start, text):
        return first
    forms: list[str] = []
    mwes: list[Mwe] = []
    for sentence in sentences:
        mwes += [replace(m, words=tuple(len(forms) + i for i in m.words)) for m in sentence.mwes]
        forms += sentence.forms
    spans = [span for sentence in sentences for span in sentence.passage.spans]
    return replace(first, forms=forms, source=Passage(text, start, spans), mwes=tuple(mwes))
