"""The training, tagging and saving that all sequence labellers share."""

import importlib
import json
import shutil
from abc import abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_model, save_model
from torch import Tensor, nn

from phraseme.arrays import Flags
from phraseme.corpus import Mwe, Sentence
from phraseme.decoding import Candidates
from phraseme.systems import Corpora, System, by_length
from phraseme.systems.epochs import read_log, write_log
from phraseme.systems.neural.labels import categories_in
from phraseme.systems.neural.network import Example, Network, own_device, parseme_scores
from phraseme.systems.scope import TARGET, Scope, scope_of

_TAGGING_WORDS = 4000


class Labeller(Network, System):
    """Gives each word a label, from which a scheme decodes MWEs."""

    encode: Callable[[Sequence[Mwe], int], list[str]]
    decode: Callable[[Sequence[str], Sequence[float]], list[Mwe]]

    metrics: list[dict[str, Any]]

    uses_all_cores = True
    keeps_checkpoints = True

    def __init__(self, *, labels: Sequence[str]) -> None:
        super().__init__()
        self.labels = list(labels)

    @abstractmethod
    def prepare(self, sentence: Sentence) -> Any: ...

    @abstractmethod
    def logits(self, inputs: Sequence[Any]) -> Tensor:
        """The labels' scores for all words in order, (words, labels)."""

    @abstractmethod
    def save_outline(self, folder: Path) -> None:
        """Write what is needed, beside the settings, to build this network again."""

    def examples(self, sentences: Sequence[Sentence], language: str) -> list[Example]:
        examples = []
        for sentence in sentences:
            labels = [*map(self.labels.index, self.encode(sentence.mwes, len(sentence.forms)))]
            scope = scope_of(sentence)
            allowed = self._allowed(labels, scope) if scope else None
            examples.append(Example(self.prepare(sentence), labels, language, allowed))
        return examples

    def _allowed(self, labels: Sequence[int], scope: Scope) -> Flags:
        """A word with no mark may be in any MWE of a kind that its corpus does not mark."""
        allowed = np.equal.outer(labels, range(len(self.labels)))
        unmarked = np.equal(labels, self.labels.index(self.encode([], 1)[0]))
        if scope.kinds == TARGET:
            allowed[~scope.members] = True
        else:
            allowed[unmarked] = [not any(map(scope.marks, categories_in(n))) for n in self.labels]
        return allowed

    def forward(
        self, examples: Sequence[Example], batch: Sequence[Example]
    ) -> tuple[Tensor, dict[str, float]]:
        loss = label_loss(self.logits([example.inputs for example in examples]), examples, batch)
        return loss, {"loss": loss.item()}

    def measure(self, dev: Corpora) -> dict[str, Any]:
        scores, right, words = {}, 0, 0
        for language, sentences in dev.items():
            predicted = self.predict(sentences)
            scores[language] = parseme_scores(sentences, (self.decode(*p) for p in predicted))
            for sentence, (labels, _) in zip(sentences, predicted, strict=True):
                right += sum(
                    map(str.__eq__, labels, self.encode(sentence.mwes, len(labels)), strict=True)
                )
                words += len(labels)
        return {"dev": scores, "dev_label_accuracy": right / words}

    def predict(self, sentences: Sequence[Sentence]) -> list[tuple[list[str], list[float]]]:
        """Each sentence's labels and their probabilities."""
        self.eval()
        results: dict[int, tuple[list[str], list[float]]] = {}
        with torch.inference_mode():
            for batch in by_length([len(s.forms) for s in sentences], _TAGGING_WORDS):
                logits = self.logits([self.prepare(sentences[i]) for i in batch])
                best = logits.float().softmax(-1).max(-1)
                ids, scores, start = best.indices.tolist(), best.values.tolist(), 0
                for index in batch:
                    end = start + len(sentences[index].forms)
                    results[index] = [self.labels[i] for i in ids[start:end]], scores[start:end]
                    start = end
        return [results[index] for index in range(len(sentences))]

    def candidates(
        self, sentences: Sequence[Sentence], language: str, min_score: float | None = None
    ) -> Candidates:
        found = [self.decode(*labelled) for labelled in self.predict(sentences)]
        return Candidates.from_mwes(found, [len(sentence.forms) for sentence in sentences])

    def save(self, folder: Path) -> None:
        self.save_outline(folder)
        try:
            save_model(self, str(folder / "weights.safetensors"))
        except SafetensorError as error:
            raise OSError(f"the weights cannot be written: {error}") from error
        (folder / "labels.json").write_text(json.dumps(self.labels), "utf-8")
        # safetensors makes its file private, whatever the umask.
        shutil.copymode(folder / "labels.json", folder / "weights.safetensors")
        write_log(self.metrics, folder)

    @classmethod
    def load(cls, folder: Path, settings: Any, languages: Sequence[str], version: int) -> System:
        """Each labeller's module builds its network. Its files are the same in every version."""
        system: System = importlib.import_module(cls.__module__).load(folder, settings, languages)
        return system

    def restore(self, folder: Path) -> Labeller:
        load_model(self, folder / "weights.safetensors")
        self.metrics = read_log(folder)
        return self.to(own_device())


def saved_labels(folder: Path) -> list[str]:
    return list(json.loads((folder / "labels.json").read_text("utf-8")))


def label_loss(logits: Tensor, examples: Sequence[Example], batch: Sequence[Example]) -> Tensor:
    """The examples' part of the cross-entropy averaged over the words of the whole batch."""
    words = sum(len(example.labels) for example in batch)
    if all(example.allowed is None for example in examples):
        gold = torch.tensor([i for e in examples for i in e.labels], device=logits.device)
        return nn.functional.cross_entropy(logits, gold, reduction="sum") / words
    # The chance of all the labels that may be right, taken together.
    allowed = np.concatenate(
        [
            np.equal.outer(e.labels, range(logits.shape[1])) if e.allowed is None else e.allowed
            for e in examples
        ]
    )
    wrong = torch.from_numpy(~allowed).to(logits.device)
    return -logits.float().log_softmax(1).masked_fill(wrong, -torch.inf).logsumexp(1).sum() / words
