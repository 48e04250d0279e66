"""Training and scoring on the public benchmarks, beside the published figures."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from phraseme.errors import InputError, UsageError
from phraseme.files import StrPath
from phraseme.languages import language_code
from phraseme.reproduce import avram, best, mumuls
from phraseme.reproduce.suites import SUITES, plan
from phraseme.systems import Progress, Silent
from phraseme.views.tables import Table

__all__ = ["SUITES", "reproduce"]

_TABLES = {
    "fast": best.fast,
    "accurate": best.accurate,
    "mumuls": mumuls.tables,
    "bert": avram.tables,
}


def reproduce(
    suite: str,
    data: StrPath,
    work: StrPath = "runs",
    *,
    languages: Iterable[str] = (),
    seed: int = 0,
    batch_size: int | None = None,
    words: int | None = None,
    run: bool = True,
    progress: Progress | None = None,
) -> list[Table]:
    """Make the runs that ``data`` allows and ``work`` does not hold yet, and tabulate them all.

    ``words`` is how many to take from each language that `avram-transfer` adds.
    """
    if suite not in SUITES:
        raise UsageError(f"unknown suite {suite!r}; choose from {', '.join(SUITES)}")
    runs = plan(suite, Path(data), [language_code(language) for language in languages])
    if not runs:
        raise InputError(
            f"{data}: no data for {suite}; expected EDITION/LANG/train.cupt and test.cupt"
        )
    if batch_size is not None:
        runs = [
            replace(each, settings={**each.settings, "batch_size": batch_size}) for each in runs
        ]
    if words is not None:
        if words < 1 or not any(each.added for each in runs):
            raise UsageError("words must be above 0, and is for languages that avram-transfer adds")
        runs = [replace(each, added_words=words) for each in runs]
    for each in runs if run else ():
        each.execute(Path(work), seed, progress or Silent())
    results = {each.name: each.results(Path(work), seed) for each in runs}
    tabulate = avram.transfer if suite == "avram-transfer" else _TABLES[runs[0].system]
    return tabulate(runs, results)
