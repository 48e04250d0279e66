"""Finding a benchmark's files, and keeping its test sentences out of training."""

import random
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from phraseme import files
from phraseme.categories import in_edition
from phraseme.corpus import Sentence
from phraseme.evaluation.evaluation import Corpus, annotated
from phraseme.formats import read
from phraseme.text.lemmas import lemmatizer


@dataclass(frozen=True, slots=True)
class Benchmark:
    """One language's files in one edition."""

    edition: str
    language: str
    train: Path
    dev: Path | None
    test: Path

    @classmethod
    def find(cls, data: Path, edition: str, language: str) -> Benchmark | None:
        """Look in ``DATA/EDITION/LANG``; STREUSLE has no ``LANG``."""
        folder = data / edition / ("" if edition == "streusle" else language.upper())
        train, dev, test = (
            files.find(folder, f"{part}.cupt", f"{part}.parsemetsv")
            for part in ("train", "dev", "test")
        )
        return cls(edition, language, train, dev, test) if train and test else None

    @property
    def train_and_dev(self) -> list[Path]:
        return [self.train, self.dev] if self.dev else [self.train]

    def seen(self) -> list[Corpus]:
        """Train and dev, for the scorer, which tells unseen MWEs by their lemmas.

        If the training file alone lacks lemmas, each word gets the one that it usually has in the
        other files, or else the dictionary's. No system is shown these.
        """
        if next(read(self.train)).column("LEMMA") or not next(read(self.test)).column("LEMMA"):
            return [*self.train_and_dev]
        others = (s for path in (self.test, *self.train_and_dev[1:]) for s in read(path))
        pairs = Counter(
            p for s in others for p in zip(s.forms, s.column("LEMMA") or (), strict=False)
        )
        usual = {form: lemma for (form, lemma), _ in reversed(pairs.most_common())}
        listed = lemmatizer(self.language)
        train = [
            Sentence.from_words(
                s.forms, lemma=[usual.get(f) or listed(f) or f for f in s.forms]
            ).with_mwes(s.mwes)
            for s in annotated(self.train, "train")
        ]
        return [train, *self.train_and_dev[1:]]

    def borrow(self, donor: Benchmark) -> list[Sentence]:
        """Another's train and dev, less our sentences and the MWEs that our edition lacks."""
        ours = {letters(s) for path in (*self.train_and_dev, self.test) for s in read(path)}
        edition = self.edition.removeprefix("parseme-")
        return [
            sentence.with_mwes(
                replace(mwe, category=name)
                for mwe in sentence.mwes
                if (name := in_edition(mwe.category, edition))
            )
            for path in donor.train_and_dev
            for sentence in annotated(path, "train")
            if letters(sentence) not in ours
        ]


def corpora_of(edition: Path, part: str) -> dict[str, Path]:
    """Each language's ``LANG/PART`` file in an edition's folder."""
    return {
        folder.name.lower(): path
        for folder in sorted(edition.glob("[A-Z][A-Z]"))
        if (path := files.find(folder, f"{part}.cupt", f"{part}.parsemetsv"))
    }


def sample(corpus: Path, words: int, seed: int) -> list[Sentence]:
    """Random sentences of at most so many words in all. Those with an MWE are taken first."""
    sentences = list(annotated(corpus, "train"))
    random.Random(seed).shuffle(sentences)
    sentences.sort(key=lambda sentence: not sentence.mwes)
    return [sentence for sentence in sentences if (words := words - len(sentence.forms)) >= 0]


def letters(sentence: Sentence) -> str:
    """What editions agree on, for telling that they hold the same sentence."""
    return "".join(filter(str.isalpha, "".join(sentence.forms).lower()))
