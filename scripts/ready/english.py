"""The lists and examples that the English model adds to its corpora."""

import random
from collections import Counter, defaultdict
from pathlib import Path

from phraseme import Entry, Mwe, Sentence
from phraseme.text.words import Splitter
from scripts.ready.marked import read_marked

WORDNET_PARTS = {"noun": "NOUN", "verb": "VERB", "adj": "ADJ", "adv": "ADV"}
SENSE_KEY_PARTS = {"1": "NOUN", "2": "VERB", "3": "ADJ", "4": "ADV", "5": "ADJ"}
CATEGORIES = {"NOUN": "NID", "VERB": "", "ADJ": "AdjID", "ADV": "AdvID"}

EXAMPLE_WEIGHT = 3
"""The examples are few, and nearer to everyday text than the corpora, so each is repeated."""


def examples() -> list[Sentence]:
    path, sentences = Path(__file__).with_name("english_examples.txt"), []
    for category, text, marked in read_marked(path):
        sentence = Splitter().sentence(text, origin=(path.name, 1))
        words = tuple(i for i, word in enumerate(sentence.words) if word.start in marked)
        sentences.append(sentence.with_mwes([Mwe(words, category)] if words else []))
    random.Random(0).shuffle(sentences)
    return sentences


def read_wordnet(folder: Path) -> dict[str, Counter[str]]:
    """Each lemma but the names, with a weight for each of its parts of speech."""
    lemmas = defaultdict(Counter)
    for name, tag in WORDNET_PARTS.items():
        for line in (folder / f"data.{name}").read_text("latin-1").splitlines():
            if not line.startswith(" "):
                cells = line.split()
                for word in cells[4 : 4 + 2 * int(cells[3], 16) : 2]:
                    if (word := word.partition("(")[0].replace("_", " ")).islower():
                        lemmas[word][tag] += 0.01
    for line in (folder / "cntlist.rev").read_text("latin-1").splitlines():
        key, _, count = line.split()
        word, _, sense = key.replace("_", " ").partition("%")
        if word in lemmas:
            lemmas[word][SENSE_KEY_PARTS[sense[0]]] += int(count)
    return lemmas


def irregular_forms(folder: Path) -> list[tuple[str, str]]:
    """Forms such as *left*, with their lemmas."""
    rows = [
        line.split()
        for part in ("verb", "noun")
        for line in (folder / f"{part}.exc").read_text("latin-1").splitlines()
    ]
    return [(form, lemma) for form, *lemmas in rows for lemma in lemmas if lemma.isalpha()]


def first_senses(folder: Path, part: str) -> dict[str, str]:
    """The number of the lexicographer file, such as acts or motion, of each lemma's main sense."""

    def records(name):
        lines = (folder / f"{name}.{part}").read_text("latin-1").splitlines()
        return [line.split() for line in lines if not line.startswith(" ")]

    files = {cells[0]: cells[1] for cells in records("data")}
    return {cells[0]: files[cells[-int(cells[2])]] for cells in records("index")}


def word_classes(wordnet: dict[str, Counter[str]], folder: Path) -> dict[str, str]:
    nouns, verbs = first_senses(folder, "noun"), first_senses(folder, "verb")
    return {
        word: f"{parts.most_common(1)[0][0]} {nouns.get(word, '')} {verbs.get(word, '')}".strip()
        for word, parts in wordnet.items()
        if word.isalpha() and (parts.total() >= 0.02 or "NOUN" not in parts)
    }


def entries(wordnet: dict[str, Counter[str]], idioms: Path) -> list[Entry]:
    """Wiktionary's come first, so that its spelling wins where both lists match."""
    found = {}
    for idiom in idioms.read_text("utf-8").splitlines():
        if idiom in wordnet:
            tag, source = wordnet[idiom].most_common(1)[0][0], "both"
        else:
            # Wiktionary's list has no parts of speech; what opens with a verb may have gaps.
            parts = wordnet.get(idiom.split()[0], Counter())
            tag, source = "VERB" if parts["VERB"] > 0.15 * parts.total() else "ADV", "wiktionary"
        found[idiom] = Entry(idiom, CATEGORIES[tag], source)
    for lemma, parts in wordnet.items():
        if " " in lemma:
            found.setdefault(lemma, Entry(lemma, CATEGORIES[parts.most_common(1)[0][0]], "wordnet"))
    return [entry for entry in found.values() if " " in entry.expression or "-" in entry.expression]
