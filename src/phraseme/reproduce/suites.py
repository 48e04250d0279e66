"""Which runs make up each suite."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from phraseme import files
from phraseme.reproduce.data import Benchmark, corpora_of
from phraseme.reproduce.figures import published
from phraseme.reproduce.runs import Run

# Each benchmark has the languages for which figures were published.
EDITION_1_0 = [row["language"] for row in published("best") if row["edition"] == "parseme-1.0"]
EDITION_1_2 = [row["language"] for row in published("avram-corpora")]
MUMULS_LANGUAGES = [row["language"] for row in published("mumuls")]

MULTILINGUAL = {
    "Multilingual": {},
    "Multilingual + LI": {"inhibition": True},
    "Multilingual + Adv": {"adversarial": True},
    "Multilingual + LI + Adv": {"inhibition": True, "adversarial": True},
}
TRANSFER_FORM = "Multilingual + LI + Adv"
_OWN_ENCODERS = {
    "de": "google-bert/bert-base-german-cased",
    "en": "FacebookAI/roberta-base",
    "zh": "google-bert/bert-base-chinese",
}
_WHOLE_ENCODER = {
    "layers": 12,
    "tuned_layers": 12,
    "epochs": 6,
    "batch_size": 16,
    "learning_rate": 5e-5,
}

_OTHER_LANGUAGES = "es", "eu", "fr", "hu", "it", "pl", "tr"
_SMALL_LANGUAGES = "ga", "hi"


@dataclass(frozen=True, slots=True)
class Finder:
    data: Path
    only: Collection[str]

    def __call__(self, edition: str, languages: Collection[str]) -> list[Benchmark]:
        wanted = [language for language in languages if not self.only or language in self.only]
        return [b for language in wanted if (b := Benchmark.find(self.data, edition, language))]


def other_languages(data: Path) -> dict[str, Path]:
    """Edition 1.1's dev files of languages that `accurate` is not scored on."""
    found = {c: files.find(data / "parseme-1.1" / c.upper(), "dev.cupt") for c in _OTHER_LANGUAGES}
    return {language: path for language, path in found.items() if path}


def _fast(
    edition: str, languages: Collection[str], words_only: Collection[str] = ()
) -> Callable[[Finder], Iterator[Run]]:
    def runs(find: Finder) -> Iterator[Run]:
        for b in find(edition, languages):
            yield Run(f"fast-{edition}-{b.language}", [b], words_only=b.language in words_only)

    return runs


def _accurate_benchmarks(find: Finder) -> list[Benchmark]:
    editions = {"parseme-1.2": ["ga", "hi", "de"], "parseme-1.1": ["en", "fa"], "streusle": ["en"]}
    return [b for edition, languages in editions.items() for b in find(edition, languages)]


def _accurate(find: Finder) -> Iterator[Run]:
    others = other_languages(find.data)
    for b in _accurate_benchmarks(find):
        run = Run(f"accurate-{b.edition}-{b.language}", [b], "accurate", others=others)
        yield run
        if b.language == "ga":
            alone = [replace(b, dev=None)]
            yield replace(run, name=f"{run.name}-train-only", benchmarks=alone, label="train only")


def _accurate_monolingual(find: Finder) -> Iterator[Run]:
    streusle = Benchmark.find(find.data, "streusle", "en")
    for b in _accurate_benchmarks(find):
        if encoder := _OWN_ENCODERS.get(b.language):
            donor = streusle if b.language == "en" and b != streusle else None
            name = f"accurate-monolingual-{b.edition}-{b.language}"
            yield Run(name, [b], "accurate", {"encoder": encoder, **_WHOLE_ENCODER}, donor=donor)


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


def _avram_transfer(find: Finder) -> Iterator[Run]:
    """The paper's best form on its two smallest languages: alone, and with a sample of others."""
    benchmarks = [b for c in _SMALL_LANGUAGES if (b := Benchmark.find(find.data, "parseme-1.2", c))]
    if len(benchmarks) < len(_SMALL_LANGUAGES):
        return
    run = Run(bert_run_name(TRANSFER_FORM), benchmarks, "bert", MULTILINGUAL[TRANSFER_FORM])
    yield run
    added = {
        language: path
        for edition in ("parseme-1.1", "parseme-1.2")
        for part in ("dev", "train")
        for language, path in corpora_of(find.data / edition, part).items()
        if language not in _SMALL_LANGUAGES and (not find.only or language in find.only)
    }
    if added:
        yield replace(run, name="bert-transfer", added=dict(sorted(added.items())))


_FAST = {
    "parseme-1.0": _fast("parseme-1.0", EDITION_1_0, words_only=EDITION_1_0),
    "parseme-1.1": _fast("parseme-1.1", ["en", "fa"]),
    "parseme-1.2": _fast("parseme-1.2", EDITION_1_2),
    "streusle": _fast("streusle", ["en"], words_only=["en"]),
}
SUITES: dict[str, Callable[[Finder], Iterator[Run]]] = {
    "fast": lambda find: (run for suite in _FAST.values() for run in suite(find)),
    **_FAST,
    "accurate": _accurate,
    "accurate-monolingual": _accurate_monolingual,
    "mumuls": _mumuls,
    "avram": _avram,
    "avram-transfer": _avram_transfer,
}


def plan(suite: str, data: Path, only: Collection[str] = ()) -> list[Run]:
    """The runs for which there is data, in ``only`` these languages if any are given."""
    return list(SUITES[suite](Finder(data, only)))
