"""The HTTP service. It serves the taggers that it is given, and no request can name another."""

from collections.abc import Mapping
from html import escape
from typing import Annotated, Any

import orjson
import uvicorn
from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.trustedhost import TrustedHostMiddleware
from fastapi.responses import HTMLResponse, JSONResponse
from pydantic import BaseModel, ConfigDict, Field
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from phraseme.corpus import Sentence
from phraseme.errors import PhrasemeError
from phraseme.formats.jsonl import as_json
from phraseme.languages import NAMES, language_code
from phraseme.tagger import Tagger
from phraseme.views import html

MAX_BODY_BYTES = 1_000_000

_LOOPBACK = ("127.0.0.1", "localhost")
_QUICK_CHARACTERS = 1000


class Query(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str
    lang: Annotated[str | None, Field(max_length=40, description="One of `GET /models`.")] = None
    lines: Annotated[bool, Field(description="Each line is one sentence.")] = False
    min_score: Annotated[float | None, Field(ge=0, le=1)] = None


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


class SentenceOut(BaseModel):
    text: str
    start: int
    words: list[WordOut]
    mwes: list[MweOut]


class Tagged(BaseModel):
    sentences: list[SentenceOut]


def _limit_body(app: ASGIApp) -> ASGIApp:
    """Count the bytes as they come, since a chunked request does not state its length."""

    async def limited(scope: Scope, receive: Receive, send: Send) -> None:
        stated = dict(scope.get("headers", ())).get(b"content-length", b"0")
        received = 0

        async def counted() -> Message:
            nonlocal received
            if int(stated) <= MAX_BODY_BYTES:
                message = await receive()
                received += len(message.get("body", b""))
                if received <= MAX_BODY_BYTES:
                    return message
            raise HTTPException(413, f"the body may have at most {MAX_BODY_BYTES:,} bytes")

        await app(scope, counted, send)

    return limited


def create_app(taggers: Mapping[str, Tagger]) -> FastAPI:
    """``taggers`` are by language code. The first serves requests that name no language."""
    # The interactive docs would load their scripts from another host.
    app = FastAPI(title="phraseme", version="1", docs_url=None, redoc_url=None)
    app.add_middleware(_limit_body)

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> Response:
        causes = [f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:5]]
        return JSONResponse({"detail": "; ".join(causes).encode(errors="replace").decode()}, 422)

    @app.exception_handler(PhrasemeError)
    async def refused(request: Request, error: PhrasemeError) -> Response:
        return JSONResponse({"detail": str(error)}, 422)

    async def tagged(query: Query) -> list[Sentence]:
        code = language_code(query.lang) if query.lang else next(iter(taggers))
        if code not in taggers:
            raise HTTPException(404, f"no model for {code}; there are {', '.join(taggers)}")
        tagger = taggers[code]
        if query.min_score is not None:
            tagger = tagger.using(min_score=query.min_score)
        # A thread costs more than a short text does; a long one must not hold up the others.
        if len(query.text) <= _QUICK_CHARACTERS and tagger.card.system == "fast":
            return tagger.tag(query.text, lines=query.lines)
        return await run_in_threadpool(tagger.tag, query.text, lines=query.lines)

    @app.post("/tag", response_model=Tagged)
    async def tag(query: Query) -> Response:
        """Find the MWEs of a text. Offsets count Unicode code points."""
        sentences = [as_json(sentence) for sentence in await tagged(query)]
        return Response(orjson.dumps({"sentences": sentences}), media_type="application/json")

    @app.post("/view", response_class=HTMLResponse)
    async def view(query: Query) -> str:
        """The same as an HTML fragment."""
        return "".join(map(html.render, await tagged(query)))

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
    async def playground() -> str:
        options = "".join(
            f'<option value="{escape(c)}">{escape(NAMES.get(c, c))}</option>' for c in taggers
        )
        form = (
            '<p class="note">Find idioms, phrasal verbs and other multiword expressions.</p>'
            '<form><textarea name="text" rows="5" dir="auto" aria-label="text" '
            'placeholder="Paste some text" required></textarea><div class="controls">'
            f'<select name="lang" aria-label="language">{options}</select>'
            "<button>Find expressions</button></div></form>"
            '<div id="result" aria-live="polite"></div>'
        )
        return "".join(html.page([form], "phraseme", html.asset("playground.js")))

    return app


def serve(taggers: Mapping[str, Tagger], host: str = "127.0.0.1", port: int = 8000) -> None:
    app = create_app(taggers)
    if host in _LOOPBACK:
        # Keeps web pages from reaching a local service through a name that they control.
        app.add_middleware(TrustedHostMiddleware, allowed_hosts=_LOOPBACK)
    uvicorn.run(app, host=host, port=port, access_log=False)
