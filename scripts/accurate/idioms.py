"""The idioms from which a language model chose those that it wrote the sentences in `uses/` for.

They are a dictionary's figurative entries in a seeded order, without any entry that matches in a
sentence of the reading benchmark's files of idioms.
"""

import argparse
import random
from pathlib import Path

import phraseme
from benchmarks.reading_measures import LABELS, read_targets
from scripts.ready.marked import read_marked


def scored_on(data: Path, language: str) -> set[str]:
    paths = (data / "targets").glob(f"*-{language}.cupt*")
    lines = [target.text for path in paths for target in read_targets(path)]
    lines += [text for path in LABELS.glob(f"*-{language}.txt") for _, text, _ in read_marked(path)]
    tagged = phraseme.load(language, min_score=0.02).tag_texts(lines, lines=True)
    return {mwe.lemma for sentences in tagged for sentence in sentences for mwe in sentence.mwes}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language")
    parser.add_argument("--data", type=Path, required=True)
    given = parser.parse_args()
    dictionary = phraseme.load(given.language).model.dictionaries[given.language]
    entries = dictionary.scorer.evidence["is_figurative"].nonzero()[0].tolist()
    scored = scored_on(given.data, given.language)
    for entry in random.Random(0).sample(entries, len(entries)):
        if dictionary.headwords[entry] not in scored:
            print(dictionary.headwords[entry])


if __name__ == "__main__":
    main()
