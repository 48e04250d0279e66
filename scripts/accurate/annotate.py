"""Model labels for whole sentences: every MWE of each, by PARSEME 2.0's guidelines.

    python -m scripts.accurate.annotate show nl 1 100 --data DATA
    python -m scripts.accurate.annotate store nl answers.txt --data DATA

`show` prints sentences of a fixed, shuffled list. The answers have a line for each sentence that
has an MWE, with its words as written, and one line for the numbers that were read:

    read 1-100
    17 stelde voor VPC.full; in plaats van AdpID

Where a word comes twice, the nearest together are taken; `van#2` names the second. What is stored
is a sentence's file and line, and the offsets of the words.
"""

import argparse
import random
from collections.abc import Iterator
from itertools import islice, product, zip_longest
from pathlib import Path

import phraseme
from benchmarks.reading_measures import LABELS, read_labels
from phraseme import Mwe, Sentence
from phraseme.categories import NAME, NON_VERBAL, VERBAL
from phraseme.reproduce.data import letters
from phraseme.text.words import Splitter
from scripts.ready import texts
from scripts.ready.recipe import RECIPES, Recipe

FOLDER = Path(__file__).with_name("annotated")
_WORDS = range(7, 33)
_MOST = 3000
_HEADER = "# Model-labelled; see scripts/accurate/annotate.py.\n"


def kept_for_scoring(recipe: Recipe) -> set[str]:
    """The letters of the test files' sentences, and of those that have headword labels."""
    path = LABELS / f"headwords-{recipe.language}.tsv"
    rows = read_labels(path) if path.exists() else []
    lines = (texts.lines(recipe.data, r["file"].split(".")[0])[int(r["line"]) - 1] for r in rows)
    return recipe.held_out | {letters(Sentence.from_words([line])) for line in lines}


def drawn(recipe: Recipe, splitter: Splitter) -> Iterator[Sentence]:
    """From each treebank in turn. Their news and web text is what the other labels lack."""
    files, scored = [], kept_for_scoring(recipe)
    for name in texts.treebanks(recipe.data, recipe.language):
        own = [(name, *line) for line in enumerate(texts.lines(recipe.data, name), 1)]
        files.append(random.Random(0).sample(own, len(own)))
    for name, line, text in (row for rows in zip_longest(*files) for row in rows if row):
        sentence = splitter.sentence(text, origin=(name, line))
        if len(text.split()) in _WORDS and letters(sentence) not in scored:
            yield sentence


def annotated(recipe: Recipe, splitter: Splitter) -> list[Sentence]:
    sentences = []
    for name, line, *marks in texts.table(FOLDER / f"{recipe.language}.tsv"):
        text = texts.lines(recipe.data, name)[int(line) - 1]
        sentences.append(_marked(splitter.sentence(text, origin=(name, int(line))), marks))
    return sentences


def post(text: str, answers: str, splitter: Splitter) -> Sentence:
    """From a row of `posts.tsv`, whose answers have words as a person would split them."""
    sentence, marks = splitter.sentence(text), []
    for answer in filter(None, answers.split("; ")):
        words, _, category = answer.rpartition(" ")
        tokens = (token for _, token in _tokens(splitter.sentence(words)))
        marks.append(_mark(sentence, [*tokens], category))
    return _marked(sentence, marks)


def _marked(sentence: Sentence, marks: list[str]) -> Sentence:
    mwes = []
    for category, *starts in map(str.split, marks):
        words = [n for n, word in enumerate(sentence.words) if str(word.start) in starts]
        mwes.append(Mwe(tuple(words), category))
    return sentence.with_mwes(mwes)


def _mark(sentence: Sentence, written: list[str], category: str) -> str:
    answer = " ".join([*written, category])
    if category not in {*VERBAL, *NON_VERBAL, NAME} or not written:
        raise ValueError(f"{answer!r} needs words, then a category")
    places = []
    for word, _, rank in (word.lower().partition("#") for word in written):
        own = [start for start, token in _tokens(sentence) if token.lower() == word]
        places.append(own[int(rank) - 1 :][:1] if rank else own)
    choices = [starts for starts in product(*places) if len(set(starts)) == len(starts)]
    if not choices:
        raise ValueError(f"{answer!r} has a word that the sentence lacks")
    starts = min(choices, key=lambda own: (max(own) - min(own), own != tuple(sorted(own))))
    return " ".join([category, *map(str, sorted(starts))])


def _tokens(sentence: Sentence) -> list[tuple[int, str]]:
    """A contraction such as *zum* counts once."""
    return list({w.start: sentence.text[w.start : w.end] for w in sentence.words}.items())


def _store(sentences: list[Sentence], answers: Path, language: str) -> None:
    marks: dict[int, list[str]] = {}
    faults = []
    for line in filter(str.strip, answers.read_text("utf-8").splitlines()):
        number, _, rest = line.strip().partition(" ")
        if number == "read":
            first, last = map(int, rest.split("-"))
            marks = {n: [] for n in range(first, last + 1)} | marks
            continue
        try:
            sentence, answered = sentences[int(number) - 1], map(str.split, rest.split(";"))
            marks[int(number)] = [_mark(sentence, words, category) for *words, category in answered]
        except ValueError as error:
            faults.append(f"{number}: {error}")
    if faults:
        raise SystemExit("\n".join(faults))
    rows = ([*map(str, sentences[n - 1].origin), *own] for n, own in sorted(marks.items()))
    text = "".join("\t".join(row) + "\n" for row in rows)
    (FOLDER / f"{language}.tsv").write_text(_HEADER + text, "utf-8")
    print(f"{len(marks)} sentences, {sum(map(len, marks.values()))} MWEs")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["show", "store"])
    parser.add_argument("language")
    parser.add_argument("which", nargs="+", help="the first and last number, or the answers")
    parser.add_argument("--data", type=Path, required=True)
    given = parser.parse_args()
    language = given.language
    recipe = Recipe(
        name=language, data=given.data, work=Path(), wordnet=Path(), **RECIPES[language]
    )
    sentences = drawn(recipe, phraseme.load(language).model.splitters[language])
    if given.action == "store":
        _store([*islice(sentences, _MOST)], Path(given.which[0]), language)
        return
    first, last = map(int, given.which)
    for number, sentence in islice(enumerate(sentences, 1), first - 1, last):
        print(number, *(token for _, token in _tokens(sentence)))


if __name__ == "__main__":
    main()
