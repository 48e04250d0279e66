"""What one ready model is made from, and the folder in which its finished steps are kept."""

import pickle
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from phraseme import Sentence, files
from phraseme.reproduce.data import letters
from scripts.ready import corpora, texts

HERE = Path(__file__).parent
RECIPES = tomllib.loads((HERE / "recipes.toml").read_text("utf-8"))


@dataclass(frozen=True, kw_only=True)
class Recipe:
    name: str
    """The language's code, with -nc if the main package has another model of it."""
    data: Path
    work: Path
    wordnet: Path
    train: list[str] = field(default_factory=list)
    judges: list[str] = field(default_factory=list)
    """Corpora that only judge the dictionary's matches, as the treebanks do."""
    test: str = ""
    verbal_test: str = ""
    licence: str = "CC BY-SA 4.0"
    authors: str = ""
    others: dict[str, list[str]] = field(default_factory=dict)
    """By folder, the authors and the licence of corpora that are not PARSEME's."""
    notice: str = ""
    """Further terms that allow commercial use, with their notice."""
    whole: list[str] = field(default_factory=list)
    """Training files that keep their test sentences, which then leave the test file instead."""
    held: list[str] = field(default_factory=list)
    """Files of the reading benchmark whose sentences the corpora share."""
    precision: float = 0.75
    """Readers mind a false MWE more than a missed one."""
    new_margin: float = 0.0
    """See `Dictionary`."""
    hyphen_marks_clitic: bool = False

    @property
    def language(self) -> str:
        return self.name.partition("-")[0]

    @property
    def is_commercial(self) -> bool:
        return "NC" not in self.licence

    @property
    def text_files(self) -> list[str]:
        """Raw text, treebanks and training corpora."""
        own = self.data, self.language
        return [*texts.raw_files(*own), *texts.treebanks(*own), *self.train]

    def load(self, name: str) -> list[Sentence]:
        # The other languages' lemmas and parses have stricter terms than their MWE annotation.
        keep, clitics = self.language == "en", self.hyphen_marks_clitic
        return corpora.load(self.data, name, keep_columns=keep, hyphen_marks_clitic=clitics)

    @cached_property
    def tests(self) -> dict[str, list[Sentence]]:
        learnt = {letters(s) for name in self.whole for s in texts.annotated(self.data, name)}
        names = filter(None, (self.test, self.verbal_test))
        return {name: [s for s in self.load(name) if letters(s) not in learnt] for name in names}

    @cached_property
    def held_out(self) -> set[str]:
        """The letters of every sentence that a model of this language is scored on."""
        others = [sentence for name in self.held for sentence in texts.annotated(self.data, name)]
        return {letters(s) for sentences in (*self.tests.values(), others) for s in sentences}

    @cached_property
    def corpora(self) -> dict[str, list[Sentence]]:
        """The training files, each without the test sentences and those of the files before it."""
        taken, parts = set(self.held_out), {}
        for name in self.train:
            parts[name] = [s for s in self.load(name) if letters(s) not in taken]
            taken |= set(map(letters, parts[name]))
        return parts

    def kept(self, step: str, make: Callable[[], object]):
        """A step's result, made only if the work folder lacks it. Delete its file to redo it."""
        path = self.work / f"{self.name}.{step}.pickle"
        if not path.exists():
            self.work.mkdir(parents=True, exist_ok=True)
            made = pickle.dumps(make())
            with files.replacing(path) as stream:
                stream.write(made)
        return pickle.loads(path.read_bytes())


def add_arguments(parser) -> None:
    parser.add_argument("names", nargs="*", metavar="LANG", help=", ".join(RECIPES))
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--work", type=Path, default=Path("runs/ready"))
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))


def recipe_of(name: str, arguments) -> Recipe:
    folders = {key: getattr(arguments, key) for key in ("data", "work", "wordnet")}
    return Recipe(name=name, **folders, **RECIPES[name])
