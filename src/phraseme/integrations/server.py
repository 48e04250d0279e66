"""The HTTP service. It serves the taggers that it is given, and no request can name another."""

import asyncio
import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, Any

import orjson
import uvicorn
from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.responses import HTMLResponse, JSONResponse
from pydantic import BaseModel, ConfigDict, Field, field_validator
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from phraseme.corpus import Sentence
from phraseme.errors import InputError, PhrasemeError
from phraseme.formats import Source
from phraseme.languages import NAMES, language_code
from phraseme.tagger import Tagger
from phraseme.text.foreign import is_foreign
from phraseme.views import html, playground

MAX_BODY_BYTES = 1_000_000
MAX_DOCUMENT_BYTES = 10_000_000
MAX_DOCUMENT_CHARACTERS = 2_000_000

_LOOPBACK = ("127.0.0.1", "localhost")
_BYTES = "application/octet-stream"
_QUICK_CHARACTERS = 1000

_Names = Annotated[str, Field(max_length=200)]
_Kinds = _Names | Annotated[list[_Names], Field(max_length=50)] | None


class Query(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str
    lang: Annotated[str | None, Field(max_length=40, description="One of `GET /models`.")] = None
    lines: Annotated[bool, Field(description="Each line is one sentence.")] = False
    min_score: Annotated[float | None, Field(ge=0, le=1)] = None
    only: Annotated[_Kinds, Field(description="Categories or groups to keep.")] = None
    without: Annotated[_Kinds, Field(description="Categories or groups to leave out.")] = None

    @field_validator("text")
    @classmethod
    def _has_no_nul(cls, text: str) -> str:
        if (at := text.find("\0")) >= 0:
            raise ValueError(f"a NUL character at offset {at}, which no text has; remove it")
        return text


class WordOut(BaseModel):
    form: str
    start: int
    end: int


class MweOut(BaseModel):
    words: list[int]
    spans: list[tuple[int, int]]
    text: str
    lemma: str
    category: str
    score: float
    seen: bool
    listed: bool
    meaning: str | None


class SentenceOut(BaseModel):
    text: str
    start: int
    words: list[WordOut]
    mwes: list[MweOut]


class Tagged(BaseModel):
    sentences: list[SentenceOut]


class DocumentOut(BaseModel):
    text: str
    warnings: list[str]


def _json(sentence: Sentence) -> str:
    # Decoded, since orjson's bytes keep kilobytes of spare room each.
    return orjson.dumps(sentence.as_json()).decode()


def _seems_foreign(text: str, tagger: Tagger) -> bool:
    """The tagger's own warning goes to the server's log, which the page's reader does not see."""
    knows = tagger.model.morphology(tagger.language).knows
    return is_foreign(tagger.split(text[:_QUICK_CHARACTERS]), tagger.language, knows)


def _text_of(source: Source, tagger: Tagger) -> str:
    """A document's sentences, with blank lines between them so that each stays a sentence."""
    texts, size = [], 0
    for sentence in source.sentences(tagger.splitter):
        texts.append(" ".join(sentence.text.split()))
        if (size := size + len(texts[-1]) + 2) > MAX_DOCUMENT_CHARACTERS:
            raise InputError(f"{source.name}: more than {MAX_DOCUMENT_CHARACTERS:,} characters")
    return "\n\n".join(texts)


def _read(source: Source, tagger: Tagger) -> DocumentOut:
    # The filters are the whole process's: this runs one at a time, and keeps only its own.
    with warnings.catch_warnings(record=True, action="always") as caught:
        text = _text_of(source, tagger)
    messages = (str(warning.message) for warning in caught)
    return DocumentOut(text=text, warnings=[m for m in messages if m.startswith(source.name)])


def _limit_body(app: ASGIApp) -> ASGIApp:
    """Count the bytes as they come, since a chunked request does not state its length."""

    async def limited(scope: Scope, receive: Receive, send: Send) -> None:
        stated = dict(scope.get("headers", ())).get(b"content-length", b"0")
        limit = MAX_DOCUMENT_BYTES if scope.get("path", "").endswith("/text") else MAX_BODY_BYTES
        received = 0

        async def counted() -> Message:
            nonlocal received
            if int(stated) <= limit:
                message = await receive()
                received += len(message.get("body", b""))
                if received <= limit:
                    return message
            raise HTTPException(413, f"the body may have at most {limit:,} bytes")

        await app(scope, counted, send)

    return limited


class SharedBatches:
    """Requests that arrive in one turn of the event loop are tagged as one batch.

    A batch of a few sentences costs little more than one does, and no request waits for others.
    """

    def __init__(self) -> None:
        self._open: dict[Tagger, tuple[list[Sentence], asyncio.Task[list[Sentence]]]] = {}

    async def tag(self, tagger: Tagger, sentences: Sequence[Sentence]) -> list[Sentence]:
        if tagger not in self._open:
            self._open[tagger] = [], asyncio.create_task(self._close(tagger))
        batch, tagged = self._open[tagger]
        own = slice(len(batch), len(batch) + len(sentences))
        batch += sentences
        # One request that is cancelled must not cancel the others.
        return (await asyncio.shield(tagged))[own]

    async def _close(self, tagger: Tagger) -> list[Sentence]:
        batch, _ = self._open.pop(tagger)
        return tagger.tag(batch)


def create_app(taggers: Mapping[str, Tagger]) -> FastAPI:
    """``taggers`` are by language code. The first serves requests that name no language."""
    # The interactive docs would load their scripts from another host.
    app = FastAPI(title="phraseme", version="1", docs_url=None, redoc_url=None)
    app.add_middleware(_limit_body)
    # Long texts take turns, so that their memory does not add up.
    long_work, batches = asyncio.Lock(), SharedBatches()

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> Response:
        causes = [f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:5]]
        return JSONResponse({"detail": "; ".join(causes).encode(errors="replace").decode()}, 422)

    @app.exception_handler(PhrasemeError)
    async def refused(request: Request, error: PhrasemeError) -> Response:
        # A request has none of the command's options.
        cause = re.sub("; [^;]*--encoding.*", "; save it as UTF-8", str(error))
        return JSONResponse({"detail": cause.replace("--column", "?column=")}, 422)

    def tagger_for(lang: str | None) -> Tagger:
        code = language_code(lang) if lang else next(iter(taggers))
        if code not in taggers:
            raise HTTPException(404, f"no model for {code}; there are {', '.join(taggers)}")
        return taggers[code]

    async def rendered(query: Query, render: Callable[[Sentence], str]) -> list[str]:
        tagger = tagger_for(query.lang)
        if options := query.model_dump(include={"min_score", "only", "without"}, exclude_none=True):
            tagger = tagger.using(**options)
        sentences = tagger.split(query.text, lines=query.lines)

        def work() -> list[str]:
            return list(map(render, tagger.stream(sentences)))

        # A thread costs more than a short text does; a long one must not hold up the others.
        if len(query.text) > _QUICK_CHARACTERS:
            async with long_work:
                return await run_in_threadpool(work)
        if tagger.model.system.uses_all_cores:
            return await run_in_threadpool(work)
        return list(map(render, await batches.tag(tagger, list(sentences))))

    @app.post("/tag", response_model=Tagged)
    async def tag(query: Query) -> Response:
        """Find the MWEs of a text. Offsets count Unicode code points."""
        sentences = ",".join(await rendered(query, _json))
        return Response(f'{{"sentences":[{sentences}]}}', media_type="application/json")

    @app.post("/view", response_class=HTMLResponse)
    async def view(query: Query) -> str:
        """The same as an HTML fragment."""
        sentences = "".join(html.sections(await rendered(query, html.render)))
        tagger = tagger_for(query.lang)
        if _seems_foreign(query.text, tagger):
            return playground.language_warning(tagger.language) + sentences
        return sentences

    @app.post("/text")
    async def text(
        request: Request, name: str, lang: str | None = None, column: str | None = None
    ) -> DocumentOut:
        """The text of the document in the body. The extension of ``name`` tells its format."""
        # A browser sends this type to another site only with that site's leave.
        if request.headers.get("content-type") != _BYTES:
            raise HTTPException(415, f"send the document as {_BYTES}")
        source = Source(name, content=await request.body(), column=column)
        async with long_work:
            return await run_in_threadpool(_read, source, tagger_for(lang))

    @app.get("/models")
    async def models() -> list[dict[str, Any]]:
        return [
            {
                "lang": code,
                "name": NAMES.get(code, code),
                "system": tagger.card.system,
                "categories": list(tagger.card.categories),
                "licence": tagger.card.licence,
            }
            for code, tagger in taggers.items()
        ]

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/", response_class=HTMLResponse, include_in_schema=False)
    async def paste_page() -> str:
        return playground.page(taggers, MAX_BODY_BYTES, MAX_DOCUMENT_BYTES)

    return app


def serve(taggers: Mapping[str, Tagger], host: str = "127.0.0.1", port: int = 8000) -> None:
    app = create_app(taggers)
    if host in _LOOPBACK:
        # Keeps web pages from reaching a local service through a name that they control.
        app.add_middleware(TrustedHostMiddleware, allowed_hosts=_LOOPBACK)
    uvicorn.run(app, host=host, port=port, access_log=False)
