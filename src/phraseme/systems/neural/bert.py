"""Avram et al. (2023): an encoder and a linear layer, with lateral inhibition and an adversary."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from phraseme.corpus import Sentence
from phraseme.systems import Job, Trained
from phraseme.systems.epochs import model_folder
from phraseme.systems.neural import labels as schemes
from phraseme.systems.neural.encoder import WordEncoder
from phraseme.systems.neural.labeller import Labeller, label_loss, saved_labels
from phraseme.systems.neural.layers import Discriminator, LateralInhibition
from phraseme.systems.neural.loop import Recipe, fit, likely_cause
from phraseme.systems.neural.network import Example
from phraseme.systems.neural.packed import PackedEncoder
from phraseme.systems.settings import BertSettings
from phraseme.systems.subwords import Window
from phraseme.systems.underfit import check_learnt


class Bert(Labeller):
    """With several languages there is always a discriminator.

    Unless the settings are adversarial, no gradient passes from it to the encoder, and its
    accuracy shows how well the languages can be told apart without reversal.
    """

    encode = staticmethod(schemes.bio_labels)
    decode = staticmethod(schemes.bio_mwes)

    def __init__(
        self,
        *,
        encoder: WordEncoder,
        labels: Sequence[str],
        languages: Sequence[str],
        settings: BertSettings,
    ) -> None:
        super().__init__(labels=labels)
        self.encoder = encoder
        reversal = settings.reversal if settings.adversarial else 0.0
        self.dropout = nn.Dropout(0.1)
        self.classifier = nn.Linear(encoder.width, len(labels))
        self.discriminator = (
            Discriminator(width=encoder.width, languages=languages, reversal=reversal)
            if len(languages) > 1
            else None
        )
        self.inhibition = (
            LateralInhibition(width=encoder.width, steepness=settings.steepness)
            if settings.inhibition
            else nn.Identity()
        )

    def prepare(self, sentence: Sentence) -> list[Window]:
        return self.encoder.windows(sentence.forms)

    def _classify(self, words: Tensor) -> Tensor:
        """Equations 5 and 6 before the softmax: (words, width) to (words, labels)."""
        logits: Tensor = self.classifier(self.inhibition(self.dropout(words)))
        return logits

    def logits(self, inputs: Sequence[list[Window]]) -> Tensor:
        return self._classify(self.encoder(inputs)[0])

    def forward(
        self, examples: Sequence[Example], batch: Sequence[Example]
    ) -> tuple[Tensor, dict[str, float]]:
        """Algorithm 1. Backpropagating the sum of its two losses is algorithm 2."""
        words, openings = self.encoder([example.inputs for example in examples])
        loss = label_loss(self._classify(words), examples, batch)
        figures = {"loss": loss.item()}
        if self.discriminator is not None:
            languages = [example.language for example in examples]
            lost, right = self.discriminator.judge(openings, languages)
            loss = loss + lost / len(batch)
            figures["discriminator_accuracy"] = right / len(batch)
        return loss, figures

    def save_outline(self, folder: Path) -> None:
        self.encoder.save_outline(folder / "encoder")


def train(job: Job, settings: BertSettings) -> Trained:
    settings.check(list(job.train))
    sentences = [sentence for corpus in job.train.values() for sentence in corpus]
    labels = {label for s in sentences for label in schemes.bio_labels(s.mwes, len(s.forms))}
    torch.manual_seed(job.seed)
    encoder = PackedEncoder.pretrained(settings.encoder, window=settings.window)
    network = Bert(
        encoder=encoder,
        labels=sorted(labels | {schemes.OUTSIDE}),
        languages=list(job.train),
        settings=settings,
    )
    with encoder.tuning(window for s in sentences for window in network.prepare(s)):
        fit(network, job, Recipe(settings=settings, warm_up=0.1, clip=1.0, mixed_on_cpu=True))
    cause = likely_cause(network, job, settings)
    check_learnt(network, job, model_folder(job.checkpoint), cause=cause)
    return Trained(network)


def load(folder: Path, settings: BertSettings, languages: Sequence[str]) -> Labeller:
    encoder = WordEncoder.blank(folder / "encoder", window=settings.window)
    labels = saved_labels(folder)
    network = Bert(encoder=encoder, labels=labels, languages=languages, settings=settings)
    return network.restore(folder)
