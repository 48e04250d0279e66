from functools import cache
from pathlib import Path
from typing import Annotated

from typer import Option

from phraseme import models
from phraseme.cli import options as o
from phraseme.errors import UsageError, import_extra
from phraseme.languages import language_code
from phraseme.lexicon.reading import entries_of
from phraseme.models.storage import read_card
from phraseme.tagger import Tagger, load


def command(
    lang: Annotated[
        list[str] | None, Option(metavar="L", help="A ready model; English if none is chosen.")
    ] = None,
    model: Annotated[list[Path] | None, Option(metavar="DIR", help="A trained model.")] = None,
    lexicon: o.LexiconFile = None,
    lexicon_encoding: o.LexiconEncoding = "utf-8",
    system: o.System = None,
    only: o.Only = None,
    without: o.Without = None,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535)] = 8000,
) -> None:
    """Serve models over HTTP, with a page to try them. Repeat --lang and --model for more."""
    server = import_extra("phraseme.integrations.server", "server")
    entries = entries_of(lexicon, lexicon_encoding)
    codes = [language_code(name) for name in lang or ([] if model else ["en"])]
    chosen = [(code, models.folder_of(code, system)) for code in codes]
    chosen += [(code, folder) for folder in model or [] for code in read_card(folder).languages]
    # One model may serve several of the languages, but an add-on gives a model for each.
    load_once = cache(load)
    taggers: dict[str, Tagger] = {}
    for code, folder in chosen:
        if code in taggers:
            raise UsageError(f"two of the models are for {code}")
        own = code if read_card(folder).is_add_on else None
        loaded = load_once(folder, lang=own, system=None if codes else system)
        taggers[code] = loaded.using(lang=code, lexicon=entries, only=only, without=without)
    server.serve(taggers, host, port)
