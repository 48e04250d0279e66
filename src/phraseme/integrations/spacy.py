"""The spaCy component: ``nlp.add_pipe("phraseme")``.

Results live in ``doc.spans["mwes"]``, one span for each unbroken run of words, with the MWEs in
that group's ``attrs``. They are saved with a document even where its user data is not.
``doc._.mwes`` and ``token._.mwes`` give them as `Mwe` objects whose ``words`` index the document.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import orjson
from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup, Token
from spacy.util import minibatch

from phraseme.corpus import Mwe, Sentence
from phraseme.lexicon.entries import Entry
from phraseme.tagger import Tagger, load
from phraseme.views.segments import runs

KEY = "mwes"


def _doc_mwes(doc: Doc) -> list[Mwe]:
    saved = doc.spans[KEY].attrs.get(KEY, ()) if KEY in doc.spans else ()
    return [
        Mwe(**{**mwe, "words": tuple(mwe["words"]), "spans": tuple(map(tuple, mwe["spans"]))})
        for mwe in saved
    ]


def _token_mwes(token: Token) -> list[Mwe]:
    return [mwe for mwe in _doc_mwes(token.doc) if token.i in mwe.words]


Doc.set_extension(KEY, getter=_doc_mwes, force=True)
Token.set_extension(KEY, getter=_token_mwes, force=True)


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
            yield from map(_annotate, batch, self.tagger.tag_texts(doc.text for doc in batch))

    def to_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> None:
        self.tagger.save(Path(path, "model"))
        Path(path, "lexicon.json").write_bytes(orjson.dumps(self.tagger.options.lexicon))

    def from_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> "Component":
        entries = [
            Entry(**entry) for entry in orjson.loads(Path(path, "lexicon.json").read_bytes())
        ]
        options: dict[str, Any] = self._options | {"lexicon": entries}
        self._tagger = load(Path(path, "model"), **options)
        return self


def _annotate(doc: Doc, sentences: Iterable[Sentence]) -> Doc:
    """The model splits words its own way; character offsets carry its MWEs over to the tokens."""
    parts: list[Span] = []
    saved = []
    for mwe in (mwe for sentence in sentences for mwe in sentence.mwes):
        spans = [
            doc.char_span(start, end, mwe.category, mwe.lemma, alignment_mode="expand")
            for start, end in runs(mwe)
        ]
        own = [span for span in spans if span is not None]
        words = sorted({token.i for span in own for token in span if not token.is_space})
        parts += own
        saved.append(asdict(replace(mwe, words=tuple(words))))
    doc.spans[KEY] = SpanGroup(doc, name=KEY, attrs={KEY: saved}, spans=parts)
    return doc


@Language.factory(
    "phraseme",
    default_config={"model": None, "lang": None, "lexicon": None, "min_score": None},
    assigns=["doc.spans"],
)
def make_component(
    nlp: Language,
    name: str,
    model: str | None,
    lang: str | None,
    lexicon: str | list[str] | None,
    min_score: float | None,
) -> Component:
    """Without ``model``, the ready model of ``lang`` or else of the pipeline's language."""
    options = {"lang": lang, "lexicon": lexicon, "min_score": min_score}
    return Component(model or lang or nlp.lang or "", options)
