"""The spaCy component: ``nlp.add_pipe("phraseme")``.

``doc.spans["mwes"]`` has one span for each unbroken run of an MWE's words.
``doc._.mwes`` and ``token._.mwes`` give them as `Mwe` objects whose ``words`` index the document.
"""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import orjson
from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.util import minibatch

from phraseme.corpus import Mwe, Sentence
from phraseme.lexicon.entries import Entry
from phraseme.tagger import Tagger, load
from phraseme.views.segments import runs

KEY = "mwes"
_RECORDS = "phraseme"
"""A span for each MWE, with its fields as JSON in the label and the ID.

These are all that every way of saving or joining documents keeps. The label counts offsets from the
span's start, so it holds wherever the span moves, and repeats, which keeps the vocabulary small.
"""


def _record(doc: Doc, mwe: Mwe, parts: Sequence[Span]) -> Span:
    first, origin = parts[0].start, parts[0].start_char
    fields = mwe.as_json()
    fields["words"] = sorted({t.i - first for part in parts for t in part if not t.is_space})
    fields["spans"] = [(start - origin, end - origin) for start, end in mwe.spans]
    score = orjson.dumps(fields.pop("score")).decode()
    return Span(doc, first, parts[-1].end, orjson.dumps(fields).decode(), kb_id=score)


def _mwe(record: Span) -> Mwe:
    fields, origin = orjson.loads(record.label_), record.start_char
    fields["words"] = tuple(record.start + i for i in fields["words"])
    fields["spans"] = tuple((origin + start, origin + end) for start, end in fields["spans"])
    return Mwe(**fields, score=orjson.loads(record.kb_id_))


def _doc_mwes(doc: Doc) -> list[Mwe]:
    return [_mwe(record) for record in doc.spans.get(_RECORDS, ())]


def _token_mwes(token: Token) -> list[Mwe]:
    around = (r for r in token.doc.spans.get(_RECORDS, ()) if r.start <= token.i < r.end)
    return [mwe for mwe in map(_mwe, around) if token.i in mwe.words]


def _span_mwes(span: Span) -> list[Mwe]:
    records = span.doc.spans.get(_RECORDS, ())
    return [_mwe(r) for r in records if span.start <= r.start and r.end <= span.end]


def _as_json(item: Doc | Span | Token) -> list[dict[str, Any]]:
    return [mwe.as_json() for mwe in item._.get(KEY)]


Doc.set_extension(KEY, getter=_doc_mwes, force=True)
Span.set_extension(KEY, getter=_span_mwes, force=True)
Token.set_extension(KEY, getter=_token_mwes, force=True)
for _kind in (Doc, Span, Token):
    _kind.set_extension(f"{KEY}_json", getter=_as_json, force=True)


class Component:
    def __init__(self, model: str, options: dict[str, Any]) -> None:
        self._model, self._options = model, options
        self._tagger: Tagger | None = None

    @property
    def tagger(self) -> Tagger:
        """Loaded late, because a pipeline that is read from disk brings its own copy."""
        if self._tagger is None:
            self._tagger = load(self._model, **self._options)
        return self._tagger

    def __call__(self, doc: Doc) -> Doc:
        return _annotate(doc, self.tagger.tag(doc.text))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 1000) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            yield from map(
                _annotate, batch, self.tagger.tag_texts(doc.text for doc in batch), strict=True
            )

    def to_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> None:
        self.tagger.save(Path(path, "model"))
        Path(path, "lexicon.json").write_bytes(orjson.dumps(self.tagger.options.lexicon))

    def from_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> Component:
        entries = [
            Entry(**entry) for entry in orjson.loads(Path(path, "lexicon.json").read_bytes())
        ]
        options: dict[str, Any] = self._options | {"lexicon": entries}
        self._tagger = load(Path(path, "model"), **options)
        return self


def _annotate(doc: Doc, sentences: Iterable[Sentence]) -> Doc:
    """The model splits words its own way; character offsets carry its MWEs over to the tokens."""
    parts: list[Span] = []
    records = []
    for mwe in (mwe for sentence in sentences for mwe in sentence.mwes):
        spans = [
            doc.char_span(start, end, mwe.category, mwe.lemma, alignment_mode="expand")
            for start, end in runs(mwe)
        ]
        own = [span for span in spans if span is not None]
        parts += own
        records.append(_record(doc, mwe, own))
    doc.spans[KEY], doc.spans[_RECORDS] = parts, records
    return doc


@Language.factory(
    "phraseme",
    default_config=dict.fromkeys(
        ["model", "lang", "system", "lexicon", "min_score", "only", "without"]
    ),
    assigns=["doc.spans"],
)
def make_component(
    nlp: Language,
    name: str,
    model: str | None,
    lang: str | None,
    system: str | None,
    lexicon: str | list[str] | None,
    min_score: float | None,
    only: str | list[str] | None,
    without: str | list[str] | None,
) -> Component:
    """Without ``model``, the ready model of ``lang`` or else of the pipeline's language."""
    if model is None:
        model = lang = lang or nlp.lang or ""
    options: dict[str, Any] = {"lang": lang, "lexicon": lexicon, "min_score": min_score}
    options |= {"system": system, "only": only, "without": without}
    return Component(model, options)
