from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import orjson
from typer import Argument

from phraseme import models
from phraseme.cli import options as o
from phraseme.models import storage
from phraseme.output import emit
from phraseme.views.cards import card_text, models_table


def command(
    model: Annotated[
        str | None, Argument(metavar="[LANG|DIR]", help="Print this model's card.")
    ] = None,
    system: o.System = None,
    json: o.Json = False,
) -> None:
    """List the ready models, or describe one."""
    if model is None:
        cards = models.cards(system)
    elif Path(model, storage.CARD).exists():
        cards = [storage.read_card(Path(model))]
    else:
        cards = [models.card_of(models.folder_of(model, system), model)]
    if json:
        emit([orjson.dumps([*map(asdict, cards)], option=orjson.OPT_INDENT_2).decode(), "\n"], "-")
    else:
        emit([models_table(cards).text() if model is None else card_text(cards[0])], "-")
