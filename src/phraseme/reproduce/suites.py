"""Which runs make up each suite."""

from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from phraseme.reproduce.runs import Benchmark, Run

EDITION_1_0 = "bg cs de el es fa fr he hu it lt mt pl pt ro sl sv tr".split()  # noqa: SIM905
EDITION_1_2 = "de el eu fr ga he hi it pl pt ro sv tr zh".split()  # noqa: SIM905
MUMULS_LANGUAGES = "de bg cs pl sl es fr pt ro el hu tr".split()  # noqa: SIM905

MULTILINGUAL = {
    "Multilingual": {},
    "Multilingual + LI": {"inhibition": True},
    "Multilingual + Adv": {"adversarial": True},
    "Multilingual + LI + Adv": {"inhibition": True, "adversarial": True},
}
_OWN_ENCODERS = {"de": "google-bert/bert-base-german-cased", "zh": "google-bert/bert-base-chinese"}

Finder = Callable[[str, Collection[str]], list[Benchmark]]


def _fast(
    edition: str, languages: Collection[str], words_only: Collection[str] = ()
) -> Callable[[Finder], Iterator[Run]]:
    def runs(find: Finder) -> Iterator[Run]:
        for b in find(edition, languages):
            yield Run(f"fast-{edition}-{b.language}", [b], words_only=b.language in words_only)

    return runs


def _mumuls(find: Finder) -> Iterator[Run]:
    for b in find("parseme-1.0", MUMULS_LANGUAGES):
        yield Run(f"mumuls-{b.language}", [b], "mumuls", {"xpos": b.language == "ro"})


def bert_run_name(variant: str) -> str:
    return "bert-" + "-".join(variant.lower().split(" + "))


def _avram(find: Finder) -> Iterator[Run]:
    benchmarks = find("parseme-1.2", EDITION_1_2)
    for b in benchmarks:
        settings = {"encoder": _OWN_ENCODERS[b.language]} if b.language in _OWN_ENCODERS else {}
        yield Run(f"{bert_run_name('Monolingual')}-{b.language}", [b], "bert", settings)
    if len(benchmarks) > 1:
        for variant, switches in MULTILINGUAL.items():
            yield Run(bert_run_name(variant), benchmarks, "bert", switches)


_FAST = {
    "parseme-1.0": _fast("parseme-1.0", EDITION_1_0, words_only=EDITION_1_0),
    "parseme-1.1": _fast("parseme-1.1", ["en", "fa"]),
    "parseme-1.2": _fast("parseme-1.2", EDITION_1_2),
    "streusle": _fast("streusle", ["en"], words_only=["en"]),
}
SUITES: dict[str, Callable[[Finder], Iterator[Run]]] = {
    "fast": lambda find: (run for suite in _FAST.values() for run in suite(find)),
    **_FAST,
    "mumuls": _mumuls,
    "avram": _avram,
}


def plan(suite: str, data: Path, only: Collection[str] = ()) -> list[Run]:
    """The runs for which there is data, in ``only`` these languages if any are given."""

    def find(edition: str, languages: Collection[str]) -> list[Benchmark]:
        wanted = [language for language in languages if not only or language in only]
        return [b for language in wanted if (b := Benchmark.find(data, edition, language))]

    return list(SUITES[suite](find))
