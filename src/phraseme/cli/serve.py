from pathlib import Path
from typing import Annotated

from typer import Option

from phraseme import models
from phraseme.cli import options as o
from phraseme.errors import UsageError, import_extra
from phraseme.lexicon.reading import entries_of
from phraseme.tagger import Tagger, load


def command(
    lang: Annotated[
        list[str] | None, Option(metavar="L", help="A ready model; English if none is chosen.")
    ] = None,
    model: Annotated[list[Path] | None, Option(metavar="DIR", help="A trained model.")] = None,
    lexicon: o.LexiconFile = None,
    lexicon_encoding: o.LexiconEncoding = "utf-8",
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535)] = 8000,
) -> None:
    """Serve models over HTTP, with a page to try them. Repeat --lang and --model for more."""
    server = import_extra("phraseme.integrations.server", "server")
    entries = entries_of(lexicon, lexicon_encoding)
    taggers: dict[str, Tagger] = {}
    for folder in [*map(models.folder_of, lang or ([] if model else ["en"])), *(model or [])]:
        loaded = load(folder)
        for code in loaded.card.languages:
            if code in taggers:
                raise UsageError(f"two of the models are for {code}")
            taggers[code] = loaded.using(lang=code, lexicon=entries)
    server.serve(taggers, host, port)
