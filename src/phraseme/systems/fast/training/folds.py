"""The training corpus in folds. Whatever is learnt for one fold comes from the others alone."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from phraseme.arrays import Flags, Floats, Ints
from phraseme.corpus import Sentence
from phraseme.decoding import stack
from phraseme.systems.fast.features.vocabulary import Vocabulary
from phraseme.systems.fast.features.words import Words, arrange
from phraseme.systems.fast.propose.seen import LONGEST, Annotation
from phraseme.systems.scope import Judged, corpus_of, scope_of

_STRETCHES = 3
"""Each fold is this many stretches of each corpus, so that a document mostly stays in one."""


@dataclass(frozen=True, slots=True)
class Fold:
    words: Words
    sentences: Ints
    """Each sentence's place in the corpus."""
    gold: Ints
    """The MWEs' positions, padded with -1."""
    annotations: list[Annotation]
    weights: Floats
    """Lower for frequent expressions, which say less about new ones."""
    judged: Judged
    marked: Flags
    """(sentences, categories): whether the sentence's corpus marks the category."""

    def judges(self, places: Ints, categories: Ints) -> Flags:
        """Which sets would be marked if they were MWEs. A category that is not known is -1."""
        marked = self.marked[self.words.sentence[places[:, 0]], categories]
        judged: Flags = self.judged(places) & (marked | (categories < 0))
        return judged


def has_names(sentences: Sequence[Sentence]) -> bool:
    """Whether proper names count as MWEs here: the only reason to look at capitals."""
    capitalised = [
        len(mwe.words) > 1 and all(s.forms[i][:1].isupper() for i in mwe.words)
        for s in sentences
        for mwe in s.mwes
    ]
    return sum(capitalised) > 0.05 * len(capitalised)


def split(
    sentences: Sequence[Sentence],
    vocabulary: Vocabulary,
    categories: Sequence[str],
    *,
    count: int,
    parsed: bool,
    names: bool,
    seed: int,
) -> list[Fold]:
    random = np.random.default_rng(seed)
    groups: list[list[int]] = [[] for _ in range(count)]
    for _, of_file in groupby(range(len(sentences)), lambda i: corpus_of(sentences[i])):
        own, owners = list(of_file), random.permutation(count * _STRETCHES) % count
        for i, index in enumerate(own):
            groups[owners[i * len(owners) // len(own)]].append(index)
    folds = []
    for indices in filter(None, groups):
        group = [sentences[index] for index in indices]
        words = arrange(group, vocabulary, parsed=parsed, names=names)
        rows = np.ones((len(group), len(categories)), np.bool_)
        gold: dict[tuple[int, ...], int] = {}
        for sentence, start, row in zip(group, words.starts.tolist(), rows, strict=True):
            for mwe in sentence.mwes:
                if len(mwe.words) <= LONGEST:
                    gold[tuple(start + i for i in mwe.words)] = categories.index(mwe.category)
            if scope := scope_of(sentence):
                row[:] = [*map(scope.marks, categories)]
        annotations = [
            Annotation(
                tuple(words["lemma"].take(at).tolist()),
                tuple(words["stem"].take(at).tolist()),
                kind,
            )
            for at, kind in gold.items()
        ]
        places = stack([np.array([at]) for at in gold])
        folds.append(
            Fold(
                words,
                np.array(indices),
                places,
                annotations,
                np.ones(len(gold), "f"),
                Judged.of(group, words.starts.tolist()),
                rows,
            )
        )
    uses = Counter(sum(lemmas) for fold in folds for lemmas, _, _ in fold.annotations)
    for fold in folds:
        fold.weights[:] = [uses[sum(lemmas)] ** -0.5 for lemmas, _, _ in fold.annotations]
    return folds
