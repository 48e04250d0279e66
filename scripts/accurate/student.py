"""A small link model that also judges matches, and its training in stages."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from phraseme.categories import NAME, NON_VERBAL, VERBAL
from phraseme.systems import Job, Progress
from phraseme.systems.accurate.inputs import REACH, Batch, Inventory
from phraseme.systems.accurate.network import UNJUDGED, LinkNetwork
from phraseme.systems.neural.frozen import FrozenEncoder
from phraseme.systems.neural.loop import Recipe, fit
from phraseme.systems.neural.network import Example
from scripts.accurate.course import Course, Lesson, Use

_USE_WEIGHTS = {False: 1.0, True: 2.5}
"""By whether it is an idiom's."""
_SURE, _FAINT = 0.6, 0.1
_HEAD_DROPOUT = 0.2
_SORTED_BATCHES = 40
_SAMPLE = 200


@dataclass(frozen=True, slots=True, kw_only=True)
class Exercise(Example):
    uses: Sequence[Use]


def _pairs(use: Use) -> list[tuple[int, int]]:
    words = use.words * (1 + (len(use.words) == 1))
    return [(first, second) for first, second in combinations(words, 2) if second - first <= REACH]


class Student(LinkNetwork):
    judges = True

    @cached_property
    def made(self) -> dict[int, Exercise]:
        return {}

    def examples(self, sentences: Sequence[Lesson], language: str) -> list[Example]:
        """Each is made once, however often it comes."""
        for lesson in sentences:
            if id(lesson) not in self.made:
                [own] = super().examples([lesson], language)
                self.made[id(lesson)] = Exercise(own.inputs, own.labels, language, uses=lesson.uses)
        return [self.made[id(lesson)] for lesson in sentences]

    def labels(self, sentence: Lesson) -> np.ndarray:
        labels = super().labels(sentence).astype(np.float16)
        if taught := sentence.taught:
            labels[:] = 0
            labels[taught.first, taught.distance] = taught.chances
            linked = np.zeros(len(labels))
            for words in taught.first, taught.first + taught.distance:
                np.maximum.at(linked, words, taught.chances)
            own = [self.inventory.categories[name] for name in taught.categories]
            labels[:, -1] = np.select([linked >= _SURE, linked >= _FAINT], [own, UNJUDGED], 0)
        for use in sentence.uses:
            if use.is_idiom:
                labels[use.words, -1] = UNJUDGED
                for first, second in _pairs(use):
                    # A long idiom's many pairs would outweigh all else, and a literal use may
                    # still hold a shorter MWE.
                    is_ends = (first, second) == (use.words[0], use.words[-1])
                    known = use.is_real or is_ends or labels[first, second - first] > 0
                    labels[first, second - first] = use.is_real if known else UNJUDGED
        return labels

    def batches(
        self, examples: Sequence[Example], size: int, random: np.random.Generator
    ) -> list[list[Example]]:
        """Each example once, among others of its length."""
        lengths = [len(self.encoder.windows(e.inputs.forms)[0].pieces) for e in examples]
        order, batches = random.permutation(len(examples)).tolist(), []
        for start in range(0, len(order), size * _SORTED_BATCHES):
            part = sorted(order[start : start + size * _SORTED_BATCHES], key=lengths.__getitem__)
            batches += [part[at : at + size] for at in range(0, len(part), size)]
        return [[examples[at] for at in batches[own]] for own in random.permutation(len(batches))]

    def loss(self, logits: Sequence[Tensor], examples: Sequence[Example], arrays: Batch) -> Tensor:
        """A use's logit is the mean of its pairs', as in `Links.within`."""
        loss, start, uses, members = super().loss(logits, examples, arrays), 0, [], []
        rows = np.zeros((len(arrays.attributes), 1 + REACH), np.int64)
        rows[arrays.pairs[0], arrays.pairs[1] - arrays.pairs[0]] = range(arrays.pairs.shape[1])
        for example in examples:
            for use in example.uses:
                if own := [rows[start + first, second - first] for first, second in _pairs(use)]:
                    members += [(len(uses), row) for row in own]
                    uses.append((1 / len(own), use.is_real, _USE_WEIGHTS[use.is_idiom]))
            start += len(example.labels)
        if not uses:
            return loss
        shares, truth, weights = torch.tensor(uses, device=loss.device).T
        owners, pairs = self._tensor(np.array(members)).T
        means = shares * torch.zeros_like(shares).index_add(0, owners, logits[2][pairs].float())
        return loss + nn.functional.binary_cross_entropy_with_logits(
            means, truth, weights, reduction="sum"
        )


def untaught(course: Course) -> Student:
    settings, lessons = course.settings, course.stages[0].lessons
    torch.manual_seed(0)
    encoder = FrozenEncoder.pretrained(settings.encoder, window=settings.window)
    encoder.freeze(layers=settings.layers, tuned=settings.tuned_layers)
    # It meets a sentence only a few times, so it hardly overfits, and dropout is slow on a CPU.
    for module in encoder.modules():
        if isinstance(module, nn.Dropout):
            module.p = 0.0
    categories = {name: number for number, name in enumerate([*VERBAL, *NON_VERBAL, NAME], 1)}
    inventory = Inventory.learn(lessons, Inventory({}, {}, categories, {}, {}))
    network = Student(encoder=encoder, inventory=inventory, settings=settings).eval()
    network.head.dropout.p = _HEAD_DROPOUT
    everything = [(lesson, language) for language, own in lessons.items() for lesson in own]
    sample = everything[:: 1 + len(everything) // _SAMPLE]
    with torch.no_grad():
        stretches = [next(inventory.stretches(*each))[1] for each in sample]
        network.head.standardise(network.vectors(stretches)[0])
    return network


def learn(network: Student, course: Course, work: Path, progress: Progress) -> None:
    """The epochs that have been run before come from their checkpoints in ``work``."""
    for number, (lessons, epochs, rate) in enumerate(course.stages, 1):
        words = sum(len(lesson.forms) for own in lessons.values() for lesson in own)
        progress.note(f"{course.name}, stage {number}: {words:,} words")
        network.metrics = []
        settings = replace(network.settings, epochs=epochs, learning_rate=rate)
        job = Job(lessons, checkpoint=work / f"{course.name}.{number}", progress=progress)
        fit(network, job, Recipe(settings=settings, warm_up=0.05, clip=5.0))
