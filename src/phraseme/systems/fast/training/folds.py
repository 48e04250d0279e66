"""The training corpus in folds. Whatever is learnt for one fold comes from the others alone."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from phraseme.arrays import Flags, Floats, Ints
from phraseme.categories import is_verbal
from phraseme.corpus import Sentence
from phraseme.decoding import stack
from phraseme.systems.fast.features.vocabulary import Vocabulary
from phraseme.systems.fast.features.words import Words, arrange
from phraseme.systems.fast.propose.seen import LONGEST, Annotation

_STRETCHES = 3
"""Each fold is this many stretches of each file, so that a document mostly stays in one."""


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
    verbal_only: Flags
    """By position: is it in a file that marks verbal MWEs only, beside one that marks all?"""
    verbs: Flags

    def unjudged(self, places: Ints) -> Flags:
        """Which sets of positions the annotators would not have marked, MWE or not."""
        unjudged: Flags = self.verbal_only[places[:, 0]] & ~self.verbs[places].any(1)
        return unjudged


def has_names(sentences: Sequence[Sentence]) -> bool:
    """Whether proper names count as MWEs here: the only reason to look at capitals."""
    capitalised = [
        len(mwe.words) > 1 and all(s.forms[i][:1].isupper() for i in mwe.words)
        for s in sentences
        for mwe in s.mwes
    ]
    return sum(capitalised) > 0.05 * len(capitalised)


def _verbal_only_files(sentences: Sequence[Sentence]) -> set[str]:
    kinds: dict[str, Counter[bool]] = defaultdict(Counter)
    for sentence in sentences:
        kinds[sentence.origin[0]].update(is_verbal(mwe.category) for mwe in sentence.mwes)
    if not any(kind[False] > 0.2 * kind.total() for kind in kinds.values()):
        return set()
    return {name for name, kind in kinds.items() if kind[True] and not kind[False]}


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
    for _, of_file in groupby(range(len(sentences)), lambda i: sentences[i].origin[0]):
        own, owners = list(of_file), random.permutation(count * _STRETCHES) % count
        for i, index in enumerate(own):
            groups[owners[i * len(owners) // len(own)]].append(index)
    partial = _verbal_only_files(sentences)
    folds = []
    for indices in filter(None, groups):
        group = [sentences[index] for index in indices]
        words = arrange(group, vocabulary, parsed=parsed, names=names)
        verbal_only, verbs = np.zeros((2, len(words)), np.bool_)
        gold: dict[tuple[int, ...], int] = {}
        for sentence, start in zip(group, words.starts.tolist(), strict=True):
            for mwe in sentence.mwes:
                if len(mwe.words) <= LONGEST:
                    gold[tuple(start + i for i in mwe.words)] = categories.index(mwe.category)
            if sentence.origin[0] in partial:
                verbal_only[start : start + len(sentence.forms)] = True
                verbs[
                    [start + i for i, t in enumerate(sentence.column("UPOS") or ()) if t == "VERB"]
                ] = True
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
                verbal_only,
                verbs,
            )
        )
    uses = Counter(sum(lemmas) for fold in folds for lemmas, _, _ in fold.annotations)
    for fold in folds:
        fold.weights[:] = [uses[sum(lemmas)] ** -0.5 for lemmas, _, _ in fold.annotations]
    return folds
