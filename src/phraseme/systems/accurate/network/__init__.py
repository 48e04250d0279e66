"""The link model in PyTorch: how it learns, and how it reads on a GPU."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor, nn

from phraseme.arrays import Floats, Ints
from phraseme.corpus import Sentence
from phraseme.systems import Corpora
from phraseme.systems.accurate import sampling
from phraseme.systems.accurate.inputs import REACH, Batch, Inventory, Stretch
from phraseme.systems.accurate.join import LINKS_ALONE, gather
from phraseme.systems.accurate.links import Links
from phraseme.systems.accurate.network.head import Head
from phraseme.systems.neural.encoder import WordEncoder
from phraseme.systems.neural.layers import Discriminator
from phraseme.systems.neural.network import Example, Network, parseme_scores
from phraseme.systems.scope import Judged, scope_of
from phraseme.systems.settings import AccurateSettings

_HEAD_RATE = 1.5e-3
_BARE_SHARE = 0.2
"""Of training sentences, which are read without their columns so that raw text works too."""
_CATEGORY_WEIGHT = 0.5
UNJUDGED = -1


class LinkNetwork(Network):
    judges: ClassVar[bool] = False
    """Whether it also learns to judge a dictionary's matches, for which it needs their labels."""

    def __init__(
        self, *, encoder: WordEncoder, inventory: Inventory, settings: AccurateSettings
    ) -> None:
        super().__init__()
        self.encoder, self.inventory, self.settings = encoder, inventory, settings
        self.head = Head(
            width=encoder.width, inventory=inventory, settings=settings, judges=self.judges
        )
        self.discriminator = (
            Discriminator(
                width=encoder.width, languages=[*inventory.languages], reversal=settings.reversal
            )
            if settings.adversarial
            else None
        )

    def examples(self, sentences: Sequence[Sentence], language: str) -> list[Example]:
        examples = []
        for sentence in sentences:
            labels = self.labels(sentence)
            for start, stretch in self.inventory.stretches(sentence, language):
                examples.append(Example(stretch, labels[start:][: len(stretch.forms)], language))
        return examples

    def labels(self, sentence: Sentence) -> np.ndarray:
        """For each word, a row like that of `Links.chances`, then its category's number or 0.

        What the sentence's corpus has not judged is `UNJUDGED`.
        """
        length = len(sentence.forms)
        labels = np.zeros((length, REACH + 2), np.int16)
        if scope_of(sentence):
            left, distance = np.indices((length, REACH + 1)).reshape(2, -1)
            pairs = np.stack([left, np.minimum(left + distance, length - 1)], 1)
            labels[:, :-1][~Judged.of([sentence])(pairs).reshape(length, -1)] = UNJUDGED
            labels[:, -1] = UNJUDGED
        for mwe in sentence.mwes:
            labels[mwe.words, -1] = self.inventory.categories[mwe.category]
            for first, second in combinations(mwe.words * (1 + (len(mwe.words) == 1)), 2):
                if second - first <= REACH:
                    labels[first, second - first] = 1
        return labels

    def batches(
        self, examples: Sequence[Example], size: int, random: np.random.Generator
    ) -> list[list[Example]]:
        kinds = [(example.language, bool((example.labels > 0).any())) for example in examples]
        lengths = [
            sum(len(w.pieces) for w in self.encoder.windows(e.inputs.forms)) for e in examples
        ]
        return [[examples[i] for i in b] for b in sampling.draw(kinds, lengths, size, random)]

    def rate_groups(self) -> Iterable[tuple[Iterable[nn.Parameter], float]]:
        fresh = [p for name, p in self.named_parameters() if not name.startswith("encoder.")]
        return [(self.encoder.parameters(), 1.0), (fresh, _HEAD_RATE / self.settings.learning_rate)]

    def vectors(self, stretches: Sequence[Stretch]) -> tuple[Tensor, Tensor]:
        words, openings = self.encoder(
            [self.encoder.windows(stretch.forms) for stretch in stretches], average=True
        )
        return words, openings

    def _tensor(self, array: Ints) -> Tensor:
        return torch.from_numpy(array).to(self.head.centre.device, torch.long)

    def forward(
        self, examples: Sequence[Example], batch: Sequence[Example]
    ) -> tuple[Tensor, dict[str, float]]:
        stretches = [
            e.inputs.bare() if torch.rand(()) < _BARE_SHARE else e.inputs for e in examples
        ]
        arrays = self.inventory.batch(stretches)
        words, openings = self.vectors(stretches)
        loss = self.loss(self.head(words, *map(self._tensor, arrays)), examples, arrays)
        figures = {"loss": loss.item() / len(batch)}
        if self.discriminator is not None:
            lost, right = self.discriminator.judge(openings, [e.language for e in examples])
            loss = loss + lost
            figures["discriminator_accuracy"] = right / len(batch)
        return loss / len(batch), figures

    def loss(self, logits: Sequence[Tensor], examples: Sequence[Example], arrays: Batch) -> Tensor:
        """Summed over the pairs and the words."""
        links, categories = logits[:2]
        labels, (first, second) = np.concatenate([e.labels for e in examples]), arrays.pairs[:2]
        linked = torch.from_numpy(labels[first, second - first]).to(links.device, torch.float)
        loss = nn.functional.binary_cross_entropy_with_logits(
            links, linked.clamp(min=0), (linked != UNJUDGED).float(), reduction="sum"
        )
        return loss + _CATEGORY_WEIGHT * nn.functional.cross_entropy(
            categories, self._tensor(labels[:, -1]), reduction="sum", ignore_index=UNJUDGED
        )

    def read(self, stretches: Sequence[Stretch], batch: Batch) -> Sequence[Floats]:
        self.eval()
        with torch.inference_mode():
            logits = self.head(self.vectors(stretches)[0], *map(self._tensor, batch))
        return [own.float().cpu().numpy() for own in logits]

    def measure(self, dev: Corpora) -> dict[str, Any]:
        """Of the links alone."""
        scores = {}
        for language, sentences in dev.items():
            links = Links.read(sentences, language, self.inventory, self.read)
            found = LINKS_ALONE.find(gather(sentences, language, links, None))
            scores[language] = parseme_scores(sentences, found)
        return {"dev": scores}
