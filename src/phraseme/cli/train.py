from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from phraseme.cli import options as o
from phraseme.cli.messages import Meter, say
from phraseme.errors import UsageError
from phraseme.languages import UNKNOWN
from phraseme.lexicon.reading import entries_of
from phraseme.systems.settings import SETTINGS
from phraseme.training import Marked, train
from phraseme.views.tables import percent


def _setting(text: str, *names: str) -> Any:
    return Option(*names, help=text, show_default=False)


def command(
    files: Annotated[
        list[str],
        Argument(metavar="[LANG=]FILE...", help="Corpora, or a folder of <LANG>/train.cupt."),
    ],
    out: Annotated[Path, Option(metavar="DIR", help="Where the model goes.")],
    lang: Annotated[
        str, Option(metavar="L", help="The language of files that name none.")
    ] = UNKNOWN,
    base: Annotated[
        str | None, Option(metavar="LANG|DIR", help="A ready or saved model to go on from.")
    ] = None,
    dev: Annotated[
        list[str] | None, Option(metavar="[LANG=]FILE", help="Data to score on.")
    ] = None,
    marks: Annotated[
        list[str] | None,
        Option(
            metavar="[FILE=]KINDS",
            help="What a corpus marks: everything, target, verbal, or some categories.",
        ),
    ] = None,
    system: Annotated[
        str | None, Option(metavar="NAME", help=f"{', '.join(SETTINGS)}; the first by default.")
    ] = None,
    seed: o.Seed = 0,
    lexicon: o.LexiconFile = None,
    encoding: o.Encoding = "utf-8",
    lexicon_encoding: o.LexiconEncoding = "utf-8",
    learning_rate: Annotated[float | None, _setting("Of the trees, or of Adam.")] = None,
    trees: Annotated[int | None, _setting("fast: how many.")] = None,
    epochs: Annotated[int | None, _setting("Of a neural system.")] = None,
    batch_size: Annotated[int | None, _setting("Of a neural system: sentences a step.")] = None,
    xpos: Annotated[bool | None, _setting("mumuls: read XPOS for UPOS.", "--xpos")] = None,
    encoder: Annotated[
        str | None, _setting("bert, accurate: a Hugging Face name or a folder.")
    ] = None,
    layers: Annotated[int | None, _setting("accurate: how many of the encoder's to keep.")] = None,
    tuned_layers: Annotated[int | None, _setting("accurate: how many of those to tune.")] = None,
    inhibition: Annotated[
        bool | None, _setting("bert, accurate: lateral inhibition.", "--inhibition")
    ] = None,
    steepness: Annotated[float | None, _setting("Inhibition's k.")] = None,
    adversarial: Annotated[
        bool | None, _setting("bert, accurate: language adversary.", "--adversarial")
    ] = None,
    reversal: Annotated[float | None, _setting("The adversary's lambda.")] = None,
) -> None:
    """Train a model on annotated corpora."""
    given = locals()
    names = {name for kind in SETTINGS.values() for name in kind.__dataclass_fields__}
    settings = {name: given[name] for name in sorted(names) if given.get(name) is not None}
    with Meter() as meter:
        tagger = train(
            _marked(_by_language(files, lang), marks or []),
            out,
            dev=_by_language(dev or [], lang),
            system=system,
            base=base,
            seed=seed,
            lexicon=entries_of(lexicon, lexicon_encoding) or None,
            encoding=encoding,
            progress=meter,
            **settings,
        )
    for language, scores in tagger.card.scores.items():
        p, r, f = (percent(scores[name]) for name in ("precision", "recall", "f"))
        say(f"{language}, by {scores['method']}: P {p}, R {r}, F {f} (MWE-based)")
        if "base_f" in scores:
            say(f"{language}, the base model on the same data: F {percent(scores['base_f'])}")
    say(f"saved {out}")


def _by_language(arguments: list[str], default: str) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for argument in arguments:
        language, _, path = argument.partition("=")
        if not path or Path(argument).exists() or "/" in language:
            language, path = default, argument
        groups.setdefault(language, []).append(path)
    return groups


def _marked(groups: dict[str, list[str]], marks: list[str]) -> dict[str, list[Marked]]:
    stated = {name and Path(name): kinds for name, _, kinds in (m.rpartition("=") for m in marks)}
    if strangers := set(stated) - {"", *(Path(path) for own in groups.values() for path in own)}:
        raise UsageError(f"--marks names {strangers.pop()}, which is not among the training files")
    return {
        language: [Marked(path, stated.get(Path(path), stated.get("", ""))) for path in paths]
        for language, paths in groups.items()
    }
