"""The training loop of every neural system: on a CPU, on a GPU, or across processes."""

import hashlib
import json
import math
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator, DistributedDataParallelKwargs

from phraseme.files import replacing, write_text
from phraseme.scoring.measures import Score, mwe_based, token_based
from phraseme.systems import CHECKPOINT_LOG, CHECKPOINT_STATE, Corpora, Job
from phraseme.systems.neural.network import Example, Network
from phraseme.systems.settings import BertSettings, MumulsSettings


@dataclass(frozen=True, slots=True, kw_only=True)
class Recipe:
    settings: MumulsSettings | BertSettings
    warm_up: float | None = None
    """The share of steps over which the rate rises before it falls to 0; None keeps it constant."""
    clip: float | None = None
    keep_best: bool = False
    """End on the epoch with the best label accuracy on dev, not on the last."""

    def rate(self, step: int, steps: int) -> float:
        if self.warm_up is None:
            return self.settings.learning_rate
        rising = self.warm_up * steps
        share = step / rising if step < rising else (steps - step) / (steps - rising)
        return self.settings.learning_rate * share


def fit(network: Network, job: Job, recipe: Recipe) -> None:
    """Train the network in place, resuming from the job's checkpoint if it is of this very run."""
    cuda = torch.cuda.is_available()
    half = "bf16" if cuda and torch.cuda.is_bf16_supported() else "fp16"
    accelerator = Accelerator(
        cpu=not cuda,
        mixed_precision=half if cuda else "no",
        # An encoder's pooler gets no gradient.
        kwargs_handlers=[DistributedDataParallelKwargs(find_unused_parameters=True)],
    )
    examples = [network.example(s, lang) for lang, corpus in job.train.items() for s in corpus]
    network.to(accelerator.device)
    adam = torch.optim.Adam(network.parameters(), fused=True)
    run = _fingerprint(job, recipe, accelerator.num_processes)
    best = _resume(network, adam, job, run)
    model, optimizer = accelerator.prepare(network, adam)
    for epoch in range(len(network.metrics), recipe.settings.epochs):
        figures = _train_epoch(model, optimizer, accelerator, examples, epoch, job, recipe)
        record: dict[str, Any] = {"epoch": epoch + 1, **figures}
        network.metrics.append(record)
        if accelerator.is_main_process:
            record |= measure(network, job.dev)
            job.progress.note(_describe(record))
            if recipe.keep_best and job.dev and best_epoch(network.metrics) is record:
                best = {name: value.clone() for name, value in network.state_dict().items()}
            _keep(network, adam, best, job, run)
        accelerator.wait_for_everyone()
    accelerator.unwrap_model(model, keep_fp32_wrapper=False)
    if best:
        network.load_state_dict(best)
    network.zero_grad()
    accelerator.end_training()


def best_epoch(metrics: Sequence[dict[str, Any]]) -> dict[str, Any]:
    return max(metrics, key=lambda record: record["dev_label_accuracy"])


def _train_epoch(
    model: Any,
    optimizer: Any,
    accelerator: Accelerator,
    examples: Sequence[Example],
    epoch: int,
    job: Job,
    recipe: Recipe,
) -> dict[str, float]:
    """Order and dropout depend only on the seed and the epoch, so a resumed run repeats them."""
    rank, processes = accelerator.process_index, accelerator.num_processes
    random = np.random.default_rng([job.seed, epoch])
    order = random.permutation(len(examples))
    torch.manual_seed(int(random.integers(2**31)) + rank)
    size, epochs = recipe.settings.batch_size, recipe.settings.epochs
    steps = math.ceil(len(examples) / size)
    totals: Counter[str] = Counter()
    model.train()
    for step in range(steps):
        batch = [examples[i] for i in order[step * size : (step + 1) * size]]
        share = batch[rank::processes]
        # Gradients are averaged over the processes; one left with no example must still join in.
        weight = processes if share else 0
        loss, figures = model(share or batch[:1], batch)
        accelerator.backward(loss * weight)
        if recipe.clip is not None:
            accelerator.unscale_gradients()
            for group in accelerator.unwrap_model(model).clipping_groups():
                torch.nn.utils.clip_grad_norm_(group, recipe.clip)
        optimizer.param_groups[0]["lr"] = recipe.rate(epoch * steps + step, epochs * steps)
        optimizer.step()
        optimizer.zero_grad()
        totals.update({k: v * weight * len(batch) / len(examples) for k, v in figures.items()})
        job.progress.advance("training", epoch * steps + step + 1, epochs * steps)
    means = accelerator.reduce(torch.tensor([*totals.values()], device=accelerator.device), "mean")
    return dict(zip(totals, means.tolist(), strict=True))


def measure(network: Network, dev: Corpora) -> dict[str, Any]:
    """The PARSEME scores of each language, and the label accuracy over all."""
    scores, right, words = {}, 0, 0
    for language, sentences in dev.items():
        mwe, token = Score(), Score()
        for sentence, (labels, chances) in zip(sentences, network.predict(sentences), strict=True):
            found = network.decode(labels, chances)
            mwe = mwe.plus(mwe_based(sentence.mwes, found))
            token = token.plus(token_based(sentence.mwes, found))
            right += sum(map(str.__eq__, labels, network.encode(sentence.mwes, len(labels))))
            words += len(labels)
        scores[language] = {"mwe": mwe.as_json(), "token": token.as_json()}
    return {"dev": scores, "dev_label_accuracy": right / words} if words else {}


def _describe(record: dict[str, Any]) -> str:
    figures = [f"{k.replace('_', ' ')} {v:.4f}" for k, v in record.items() if isinstance(v, float)]
    figures += [
        f"{lang} dev F {100 * s['mwe']['f']:.1f}" for lang, s in record.get("dev", {}).items()
    ]
    return f"epoch {record['epoch']}: {', '.join(figures)}"


def _fingerprint(job: Job, recipe: Recipe, processes: int) -> str:
    digest = hashlib.sha256(repr((recipe, job.seed, processes)).encode())
    for corpora in (job.train, job.dev):
        for language, sentences in corpora.items():
            digest.update(f"{language} {len(sentences)}".encode())
            for s in sentences:
                columns = [s.column(name) for name in ("LEMMA", "UPOS", "XPOS")]
                digest.update(repr((s.forms, columns, s.mwes)).encode())
    return digest.hexdigest()


def _keep(
    network: Network, optimizer: torch.optim.Optimizer, best: dict[str, Any], job: Job, run: str
) -> None:
    if job.checkpoint is not None:
        job.checkpoint.mkdir(parents=True, exist_ok=True)
        state = {"run": run, "metrics": json.dumps(network.metrics), "best": best}
        state |= {"network": network.state_dict(), "optimizer": optimizer.state_dict()}
        with replacing(job.checkpoint / CHECKPOINT_STATE) as stream:
            torch.save(state, stream)
        log = (json.dumps(record) + "\n" for record in network.metrics)
        write_text(log, job.checkpoint / CHECKPOINT_LOG)


def _resume(
    network: Network, optimizer: torch.optim.Optimizer, job: Job, run: str
) -> dict[str, Any]:
    """Restore the last finished epoch, and return the best weights so far."""
    if job.checkpoint is None or not (path := job.checkpoint / CHECKPOINT_STATE).exists():
        return {}
    state = torch.load(os.fspath(path), map_location="cpu", weights_only=True)
    if state["run"] != run:
        job.progress.note("the checkpoint is of a run with other data or settings; starting anew")
        return {}
    network.load_state_dict(state["network"])
    optimizer.load_state_dict(state["optimizer"])
    network.metrics = json.loads(state["metrics"])
    job.progress.note(f"resuming after epoch {len(network.metrics)}")
    return dict(state["best"])
