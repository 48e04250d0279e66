"""Inputs of any size, made by repeating corpora."""

import tomllib
from functools import cache
from itertools import cycle
from pathlib import Path

import phraseme
from phraseme import Sentence, files

RECIPES = tomllib.loads(
    (Path(__file__).parents[1] / "scripts/ready/recipes.toml").read_text("utf-8")
)
PARSED = {"en": "parseme-1.1/EN/test", "de": "parseme-1.2/DE/test", "pl": "parseme-1.1/PL/dev"}


@cache
def corpus(data: Path, name: str) -> list[Sentence]:
    stem = Path(name).name
    return list(
        phraseme.read(files.find((data / name).parent, f"{stem}.cupt", f"{stem}.parsemetsv"))
    )


def prose(data: Path, language: str) -> list[Sentence]:
    """All that there is in a language, test data first, so that the vocabulary is large."""
    recipe = RECIPES[language]
    names = [recipe.get("verbal_test", recipe["test"]), *recipe["train"]]
    return [sentence for name in names for sentence in corpus(data, name)]


def take(sentences: list[Sentence], words: int) -> list[Sentence]:
    taken, total = [], 0
    for sentence in cycle(sentences):
        if total >= words:
            return taken
        taken.append(sentence)
        total += len(sentence.forms)


def raw_file(data: Path, folder: Path, language: str, words: int) -> Path:
    """One long line, which is the hardest for a streaming reader."""
    text = {id(sentence): sentence.text + " " for sentence in prose(data, language)}
    path = folder / f"{language}-{words}.txt"
    files.write_text((text[id(s)] for s in take(prose(data, language), words)), path)
    return path


def parsed_file(data: Path, folder: Path, language: str, words: int) -> Path:
    path = folder / f"{language}-{words}.cupt"
    once = corpus(data, PARSED[language])
    rendered = {id(s): phraseme.output.WRITERS["cupt"].render(s) for s in once}
    phraseme.output.write_rendered((rendered[id(s)] for s in take(once, words)), path, "cupt")
    return path
