"""MUMULS (Klyueva, Doucet and Straka, 2017): a BiGRU over form, lemma and part of speech."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor, nn

from phraseme.corpus import Sentence
from phraseme.errors import InputError
from phraseme.systems import Job, Trained
from phraseme.systems.epochs import model_folder
from phraseme.systems.neural import labels as schemes
from phraseme.systems.neural.labeller import Labeller, saved_labels
from phraseme.systems.neural.loop import Recipe, best_epoch, fit, likely_cause
from phraseme.systems.settings import MumulsSettings
from phraseme.systems.underfit import check_learnt

_UNKNOWN = 0
_FORGETTING = 0.5
"""How often a value that occurs once stands in for the unknown one, whose vector it trains."""

Vocabulary = dict[str, int]
"""The values of one column, with their counts."""


class Mumuls(Labeller):
    encode = staticmethod(schemes.cont_labels)
    decode = staticmethod(schemes.cont_mwes)

    def __init__(
        self, *, vocabularies: Sequence[Vocabulary], labels: Sequence[str], settings: MumulsSettings
    ) -> None:
        super().__init__(labels=labels)
        self.vocabularies = vocabularies
        self.xpos = settings.xpos
        self._ids = [{value: i for i, value in enumerate(v, 1)} for v in vocabularies]
        self._once = [torch.tensor([0, *v.values()]) == 1 for v in vocabularies]
        width, hidden = settings.embedding_width, settings.hidden_width
        self.embeddings = nn.ModuleList(nn.Embedding(len(v) + 1, width) for v in vocabularies)
        for weight in self.embeddings.parameters():
            nn.init.xavier_uniform_(weight)
        self.rightward = nn.GRUCell(3 * width, hidden)
        self.leftward = nn.GRUCell(3 * width, hidden)
        self.output = nn.Linear(2 * hidden, len(labels))

    def prepare(self, sentence: Sentence) -> Tensor:
        """The IDs of form, lemma and part of speech, (words, 3)."""
        ids = []
        for known, cells in zip(self._ids, _columns(sentence, self.xpos), strict=True):
            # A column that training lacked is ignored.
            lacking = len(known) == 1 and "_" in known
            ids.append([1] * len(cells) if lacking else [known.get(c, _UNKNOWN) for c in cells])
        return torch.tensor(ids).T

    def logits(self, inputs: Sequence[Tensor]) -> Tensor:
        ids = torch.cat(list(inputs))
        if self.training:
            once = torch.stack([rare[ids[:, i]] for i, rare in enumerate(self._once)], 1)
            ids = ids.masked_fill(once & (torch.rand(ids.shape) < _FORGETTING), _UNKNOWN)
        ids = ids.to(self.output.weight.device)
        vectors = torch.cat([table(ids[:, i]) for i, table in enumerate(self.embeddings)], 1)
        places = torch.arange(len(ids)).split([len(sentence) for sentence in inputs])
        states = [
            _run(self.rightward, vectors, list(places)),
            _run(self.leftward, vectors, [sentence.flip(0) for sentence in places]),
        ]
        logits: Tensor = self.output(torch.cat(states, 1))
        return logits

    def save_outline(self, folder: Path) -> None:
        (folder / "vocabularies.json").write_text(json.dumps(self.vocabularies), "utf-8")

    def predict(self, sentences: Sequence[Sentence]) -> list[tuple[list[str], list[float]]]:
        for name, known in zip(("LEMMA", _pos(self.xpos)), self._ids[1:], strict=True):
            if "_" not in known:
                for sentence in sentences:
                    if len(sentence.forms) > 1 and sentence.column(name) is None:
                        cause = f"this mumuls model was trained with {name}, which the input lacks"
                        raise InputError.at(*sentence.origin, cause)
        return super().predict(sentences)


def _run(cell: nn.GRUCell, vectors: Tensor, sentences: list[Tensor]) -> Tensor:
    """Step a cell along each sentence's word positions: (words, width) to (words, hidden).

    This equals ``nn.GRU`` on a packed sequence, whose backward pass on a CPU copies the whole
    batch at every step.
    """
    packed = nn.utils.rnn.pack_sequence(sentences, enforce_sorted=False)
    order = packed.data.to(vectors.device)
    state, states = None, []
    for step in vectors.index_select(0, order).split(packed.batch_sizes.tolist()):
        state = cell(step, None if state is None else state[: len(step)])
        states.append(state)
    return torch.cat(states).index_select(0, order.argsort())


def _pos(xpos: bool) -> str:
    return "XPOS" if xpos else "UPOS"


def _columns(sentence: Sentence, xpos: bool) -> list[Sequence[str]]:
    blank = ["_"] * len(sentence.forms)
    return [sentence.forms, sentence.column("LEMMA") or blank, sentence.column(_pos(xpos)) or blank]


def train(job: Job, settings: MumulsSettings) -> Trained:
    """Without a dev set, the first tenth of each corpus serves as one, as in the paper."""
    held_out = not job.dev
    if held_out:
        job = replace(
            job,
            train={lang: corpus[len(corpus) // 10 :] for lang, corpus in job.train.items()},
            dev={lang: c[: len(c) // 10] for lang, c in job.train.items() if len(c) >= 10},
        )
    counts: list[Counter[str]] = [Counter(), Counter(), Counter()]
    labels = {schemes.NONE}
    for corpus in job.train.values():
        for sentence in corpus:
            labels.update(schemes.cont_labels(sentence.mwes, len(sentence.forms)))
            for count, cells in zip(counts, _columns(sentence, settings.xpos), strict=True):
                count.update(cells)
    torch.manual_seed(job.seed)
    network = Mumuls(vocabularies=counts, labels=sorted(labels), settings=settings)
    fit(network, job, Recipe(settings=settings, keep_best=True))
    cause = likely_cause(network, job, settings)
    check_learnt(network, job, model_folder(job.checkpoint), cause=cause)
    if not (held_out and "dev" in network.metrics[-1]):
        return Trained(network)
    scores = best_epoch(network.metrics, job.dev)["dev"]
    method = "the first tenth of the training data"
    return Trained(network, {lang: {"method": method, **s["mwe"]} for lang, s in scores.items()})


def load(folder: Path, settings: MumulsSettings, languages: Sequence[str]) -> Labeller:
    vocabularies = json.loads((folder / "vocabularies.json").read_text("utf-8"))
    network = Mumuls(vocabularies=vocabularies, labels=saved_labels(folder), settings=settings)
    return network.restore(folder)
