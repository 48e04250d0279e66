"""Scoring folders of languages, with the official macro-average."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from phraseme import files
from phraseme.errors import InputError, UsageError
from phraseme.evaluation.evaluation import Evaluation, evaluate, paths_of
from phraseme.evaluation.measures import Score, f_score
from phraseme.files import StrPath
from phraseme.formats import read
from phraseme.languages import language_code


class Average(NamedTuple):
    """Unweighted means of the printed P and R. F comes from these two, not from each F."""

    precision: float
    recall: float
    languages: int

    @classmethod
    def of(cls, scores: Sequence[Score]) -> Average:
        def mean(values: Iterable[float]) -> float:
            return round(sum(round(value, 4) for value in values) / max(len(scores), 1), 4)

        return cls(mean(s.precision for s in scores), mean(s.recall for s in scores), len(scores))

    @property
    def f(self) -> float:
        return f_score(self.precision, self.recall)

    def as_json(self) -> dict[str, float]:
        return {**self._asdict(), "f": self.f}


@dataclass(frozen=True, slots=True)
class MacroEvaluation:
    languages: Mapping[str, Evaluation]
    missing: Sequence[str] = ()
    """Languages with no prediction, which count as P = R = 0."""

    @property
    def mwe(self) -> Average:
        return Average.of([result.mwe for result in self.languages.values()])

    @property
    def token(self) -> Average:
        return Average.of([result.token for result in self.languages.values()])

    @property
    def unmarked(self) -> tuple[str, ...]:
        """The predicted categories of a kind that some language's gold corpus never marks."""
        return tuple(sorted({name for r in self.languages.values() for name in r.unmarked}))

    @property
    def marked_only(self) -> MacroEvaluation | None:
        """The same figures with each language scored on the kinds that it marks."""
        narrowed = {name: result.marked_only or result for name, result in self.languages.items()}
        return MacroEvaluation(narrowed, self.missing) if self.unmarked else None

    @property
    def category_names(self) -> list[str]:
        return list({name: 0 for result in self.languages.values() for name in result.categories})

    @property
    def subset_names(self) -> list[str]:
        return list({name: 0 for result in self.languages.values() for name in result.subsets})

    def with_category(self, name: str) -> list[Evaluation]:
        return [result for result in self.languages.values() if name in result.categories]

    def with_subset(self, name: str) -> list[Evaluation]:
        """A language with no one-word MWE in its gold file is left out of that average."""
        having = [result for result in self.languages.values() if name in result.subsets]
        return [r for r in having if name != "single-token" or r.subsets[name].gold]

    def category(self, name: str) -> tuple[Average, Average]:
        pairs = [result.categories[name] for result in self.with_category(name)]
        return Average.of([mwe for mwe, _ in pairs]), Average.of([token for _, token in pairs])

    def subset(self, name: str) -> Average:
        return Average.of([result.subsets[name] for result in self.with_subset(name)])

    def as_json(self) -> dict[str, Any]:
        categories = {name: self.category(name) for name in self.category_names}
        return {
            "mwe": self.mwe.as_json(),
            "token": self.token.as_json(),
            "categories": {
                name: {"mwe": mwe.as_json(), "token": token.as_json()}
                for name, (mwe, token) in categories.items()
            },
            "subsets": {name: self.subset(name).as_json() for name in self.subset_names},
            "languages": {name: result.as_json() for name, result in self.languages.items()},
            "missing": list(self.missing),
            "unmarked": list(self.unmarked),
            "marked_only": self.marked_only and self.marked_only.as_json(),
        }


def language_folders(root: Path, *stems: str) -> dict[str, Path]:
    """By language, the first of these files that its folder has: ``<LANG>/<stem>.cupt``."""
    names = [f"{stem}.{kind}" for stem in stems for kind in ("cupt", "parsemetsv")]
    found = {}
    for folder in sorted(root.iterdir()):
        if folder.is_dir() and (path := files.find(folder, *names)):
            try:
                found[language_code(folder.name)] = path
            except UsageError:
                continue  # Releases also have folders such as "trial".
    return found


def evaluate_folders(
    gold: StrPath,
    predicted: StrPath,
    seen: StrPath | Sequence[StrPath] | None = None,
    *,
    official: bool = False,
    encoding: str = "utf-8",
) -> MacroEvaluation:
    """Score each ``<LANG>/test.system.cupt`` or ``test.cupt`` against the gold ``test.cupt``.

    ``seen`` names the files of each gold folder that count as seen, where they exist; by default,
    train and dev.
    """
    tests = language_folders(Path(gold), "test")
    predictions = language_folders(Path(predicted), "test.system", "test")
    for root, found in ((gold, tests), (predicted, set(predictions) & set(tests))):
        if not found:
            raise InputError(f"{root}: expected <LANG>/test.cupt for the gold folder's languages")
    known = []
    for name in ("train", "dev") if seen is None else paths_of(seen):
        stem = Path(name).name.partition(".")[0]
        known.append(language_folders(Path(gold), stem))
        if seen and not known[-1]:
            raise InputError(f"{gold}: no language has {stem}.cupt, to count as seen")
    results = {
        language: evaluate(
            test,
            predictions.get(language) or (s.with_mwes([]) for s in read(test, encoding=encoding)),
            [paths[language] for paths in known if language in paths],
            official=official,
            encoding=encoding,
        )
        for language, test in tests.items()
    }
    return MacroEvaluation(results, [language for language in tests if language not in predictions])
