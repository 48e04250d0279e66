"""How well the ready models read raw text: ``python -m benchmarks.reading --data DATA``.

It uses the public API alone, so it can score an earlier release too.
"""

import argparse
import os
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

import phraseme
from benchmarks import reading_draws
from benchmarks.reading_headwords import SOURCES, score_headwords
from benchmarks.reading_measures import (
    LABELS,
    NAME,
    Score,
    score_corpus,
    score_marked,
    score_targets,
)
from phraseme import Tagger


@dataclass(frozen=True, slots=True)
class Row:
    name: str
    lang: str
    score: Callable[..., Score]
    """Called as ``score(tagger, limit=...)``."""


def rows(data: Path) -> Iterator[Row]:
    def row(name: str, lang: str, measure: Callable[..., Score], file: str, **rules) -> Row:
        return Row(name, lang, partial(measure, path=data / f"{file}.cupt.xz", **rules))

    for lang in ("en", "de", "es", "it"):
        yield Row("everyday", lang, partial(score_marked, path=LABELS / f"everyday-{lang}.txt"))
    yield Row("phrases", "en", partial(score_marked, path=LABELS / "phrases-en.txt"))
    for lang in SOURCES:
        yield Row("headwords", lang, partial(score_headwords, data=data, lang=lang))
    yield row("magpie", "en", score_targets, "targets/magpie-dev")
    yield row("colf", "de", score_targets, "targets/colf-de")
    for lang in ("it", "ru", "ca"):
        yield row("multicopie", lang, score_targets, f"targets/multicopie-{lang}")
    yield row("sequoia", "fr", score_corpus, "sequoia/dev")
    yield row("dimsum", "en", score_corpus, "dimsum/tweets", names=True)
    yield row("pud", "sv", score_corpus, "swedish-pud/all")
    for lang in ("el", "fa", "fr", "sl", "sv", "uk"):
        yield row("parseme", lang, score_corpus, f"parseme-2.0-sample/{lang.upper()}")
    for lang in ("es", "ca"):
        # AnCora also joins the words of names, dates and amounts, which no dictionary lists.
        rules = {"complete": False, "unscored": (NAME, "NUM")}
        yield row("ancora", lang, score_corpus, f"ancora/{lang}", **rules)
    for labels in sorted(LABELS.glob("draw-*.tsv")):
        _, lang, seed = labels.stem.split("-")
        drawn = {"data": data, "lang": lang, "seed": int(seed), "labels": labels}
        yield Row(f"draw-{seed}", lang, partial(reading_draws.score_draw, **drawn))


@lru_cache(maxsize=1)
def load(lang: str, models: Path | None = None, system: str | None = None) -> Tagger | None:
    """A language's model, from a folder of models or the ready ones; None if it has none."""
    if models:
        return phraseme.load(models / lang) if (models / lang).is_dir() else None
    try:
        return phraseme.load(lang, **{"system": system} if system else {})
    except (phraseme.ModelError, phraseme.UsageError) as error:
        # A damaged model or a mistyped system must not pass for a language with no model.
        print(error, file=sys.stderr)
        return None


def table_line(row: Row, score: Score | None) -> str:
    if score is None:
        return f"| {row.name} | {row.lang} | – | – |"
    figures = (f"{k} {'–' if v is None else f'{v:.1f}'}" for k, v in score.figures.items())
    return f"| {row.name} | {row.lang} | {score.size} | {', '.join(figures)} |"


def _names(text: str) -> list[str]:
    return text.lower().replace(",", " ").split()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("python -m benchmarks.reading", description=__doc__)
    add, either = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    names = ", ".join(dict.fromkeys(row.name for row in rows(Path())))
    add("--data", type=Path, default=os.environ.get("PHRASEME_DATA"), help="the corpora's folder")
    add("--rows", type=_names, help=f"with commas between, from: {names}")
    add("--langs", type=_names, help="language codes, with commas between")
    either("--models", type=Path, metavar="DIR", help="model folders named by language")
    either("--system", help="which of each language's ready models")
    add("--limit", type=int, metavar="N", help="score a seeded sample of N sentences a row")
    add("--errors", action="store_true", help="print the misses and false finds under each row")
    add("--draw", metavar="LANG", help="print 100 MWEs found in novels, to label, and no table")
    add("--seed", type=int, default=1, metavar="N", help="which draw (default: 1)")
    return parser


def _print_table(args: argparse.Namespace) -> None:
    chosen = list(rows(args.data))
    for wanted, key in ((args.rows, "name"), (args.langs, "lang")):
        known = sorted({getattr(row, key) for row in chosen})
        if unknown := ", ".join(sorted(set(wanted or ()) - set(known))):
            raise phraseme.UsageError(f"no row for {unknown}; choose from {', '.join(known)}")
        chosen = [row for row in chosen if not wanted or getattr(row, key) in wanted]
    print("| row | language | size | figures |\n| --- | --- | ---: | --- |")
    # By language, so that each model is loaded once and only one is held.
    for row in sorted(chosen, key=lambda row: row.lang):
        tagger = load(row.lang, args.models, args.system)
        score = row.score(tagger, limit=args.limit) if tagger else None
        errors = score.errors if score and args.errors else ()
        print(table_line(row, score), *errors, sep="\n", flush=True)


def _print_draw(args: argparse.Namespace) -> None:
    if not (tagger := load(args.draw, args.models, args.system)):
        raise phraseme.UsageError(f"no model for {args.draw}")
    drawn = reading_draws.draw(tagger, args.data, args.draw, args.seed, args.limit)
    stored = LABELS / f"draw-{args.draw}-{args.seed}.tsv"
    print(*reading_draws.sheet(drawn, stored), sep="\n")


def main(argv: list[str] | None = None) -> None:
    parser = _parser()
    args = parser.parse_args(argv)
    if not args.data or not args.data.is_dir():
        parser.error("--data, or PHRASEME_DATA, must name the corpora's folder")
    if args.models and not args.models.is_dir():
        parser.error(f"{args.models} is not a folder")
    if args.limit is not None and args.limit < 1:
        parser.error("--limit must be at least 1")
    try:
        (_print_draw if args.draw else _print_table)(args)
    except (phraseme.PhrasemeError, FileNotFoundError) as error:
        parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()
