"""The training loop of every neural system: on a CPU, on a GPU, or across processes."""

import atexit
import hashlib
import json
import math
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator, DistributedDataParallelKwargs, PartialState

from phraseme.files import replacing
from phraseme.systems import Corpora, Job
from phraseme.systems.epochs import CHECKPOINT, write_log
from phraseme.systems.neural.network import Example, Network
from phraseme.systems.neural.precision import mixed_on_cpu, mixed_on_gpu
from phraseme.systems.scope import scope_of
from phraseme.systems.settings import NeuralSettings


@dataclass(frozen=True, slots=True, kw_only=True)
class Recipe:
    settings: NeuralSettings
    warm_up: float | None = None
    """The share of steps over which the rate rises before it falls to 0; None keeps it constant."""
    clip: float | None = None
    keep_best: bool = False
    """End on `best_epoch`, not on the last."""
    mixed_on_cpu: bool = False
    """It pays for large matrices only."""

    def rate(self, step: int, steps: int) -> float:
        if self.warm_up is None:
            return self.settings.learning_rate
        rising = self.warm_up * steps
        share = step / rising if step < rising else (steps - step) / (steps - rising)
        return self.settings.learning_rate * share


def fit(network: Network, job: Job, recipe: Recipe) -> None:
    """Train the network in place, resuming from the job's checkpoint if it is of this very run."""
    cuda = torch.cuda.is_available()
    accelerator = Accelerator(
        cpu=not cuda,
        mixed_precision=mixed_on_gpu() if cuda else "no",
        # An encoder's pooler gets no gradient.
        kwargs_handlers=[DistributedDataParallelKwargs(find_unused_parameters=True)],
    )
    network.to(accelerator.device)
    examples = [e for lang, corpus in job.train.items() for e in network.examples(corpus, lang)]
    if not recipe.settings.batch_size:
        size = recipe.settings.batch_for(len(examples))
        recipe = replace(recipe, settings=replace(recipe.settings, batch_size=size))
        job.progress.note(f"{_steps(recipe.settings, len(examples))} steps at a batch of {size}")
    groups = [
        {"params": [p for p in parameters if p.requires_grad], "multiple": multiple}
        for parameters, multiple in network.rate_groups()
    ]
    adam = torch.optim.Adam(groups, fused=True)
    run = _fingerprint(job, recipe, accelerator.num_processes)
    best = _resume(network, adam, job, run)
    model, optimizer = accelerator.prepare(network, adam)
    for epoch in range(len(network.metrics), recipe.settings.epochs):
        figures = _train_epoch(model, optimizer, accelerator, examples, epoch, job, recipe)
        record: dict[str, Any] = {"epoch": epoch + 1, **figures}
        network.metrics.append(record)
        if accelerator.is_main_process:
            with mixed_on_cpu(recipe.mixed_on_cpu):
                record |= network.measure(job.dev) if job.dev else {}
            job.progress.note(_describe(record))
            if recipe.keep_best and job.dev and best_epoch(network.metrics, job.dev) is record:
                best = {name: value.clone() for name, value in network.state_dict().items()}
            _keep(network, adam, best, job, run)
        accelerator.wait_for_everyone()
    accelerator.unwrap_model(model, keep_fp32_wrapper=False)
    if best:
        network.load_state_dict(best)
    network.zero_grad()
    # Only at the end, since the processes cannot meet again for another run once they have parted.
    atexit.register(PartialState().destroy_process_group)


def best_epoch(metrics: Sequence[dict[str, Any]], dev: Corpora) -> dict[str, Any]:
    """The epoch with the best label accuracy on dev, if that beats labelling nothing.

    On a small corpus none may, and accuracy would keep an early epoch that finds no MWE. The
    latest epoch with the best F is then taken.
    """
    sentences = [sentence for corpus in dev.values() for sentence in corpus]
    words = sum(len(s.forms) for s in sentences)
    outside = words - sum(len({word for mwe in s.mwes for word in mwe.words}) for s in sentences)
    best = max(metrics, key=lambda record: record["dev_label_accuracy"])
    if best["dev_label_accuracy"] <= outside / words:
        best = max(reversed(metrics), key=lambda r: sum(s["mwe"]["f"] for s in r["dev"].values()))
    return best


def likely_cause(network: Network, job: Job, settings: NeuralSettings) -> str:
    """Why a network that `fit` has trained would have learnt nothing, and what to try."""
    first, last = (network.metrics[epoch]["loss"] for epoch in (0, -1))
    if not math.isfinite(last) or last > first:
        return "the loss did not fall: try a lower learning rate"
    steps = _steps(settings, sum(map(len, job.train.values())))
    if steps < settings.ENOUGH_STEPS:
        smaller = "leave the batch size unset or " * (settings.batch_size > 1)
        return f"too few steps ({steps}) are the likely cause: {smaller}train for more epochs"
    usual = settings.__dataclass_fields__["learning_rate"].default
    if settings.learning_rate != usual:
        return f"the learning rate is the likely cause: try the default, {usual}"
    return "too few or inconsistent labels are the likely cause"


def _steps(settings: NeuralSettings, sentences: int) -> int:
    return math.ceil(sentences / settings.batch_for(sentences)) * settings.epochs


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
    network, epochs = accelerator.unwrap_model(model), recipe.settings.epochs
    batches = network.batches(examples, recipe.settings.batch_size, random)
    torch.manual_seed(int(random.integers(2**31)) + rank)
    steps, drawn = len(batches), sum(map(len, batches))
    totals: Counter[str] = Counter()
    model.train()
    for step, batch in enumerate(batches):
        share = batch[rank::processes]
        # Gradients are averaged over the processes; one left with no example must still join in.
        weight = processes if share else 0
        with mixed_on_cpu(recipe.mixed_on_cpu):
            loss, figures = model(share or batch[:1], batch)
        accelerator.backward(loss * weight)
        if recipe.clip is not None:
            accelerator.unscale_gradients()
            for group in network.clipping_groups():
                torch.nn.utils.clip_grad_norm_(group, recipe.clip)
        for rated in optimizer.param_groups:
            rated["lr"] = rated["multiple"] * recipe.rate(epoch * steps + step, epochs * steps)
        optimizer.step()
        optimizer.zero_grad()
        totals.update({k: v * weight * len(batch) / drawn for k, v in figures.items()})
        job.progress.advance("training", epoch * steps + step + 1, epochs * steps)
    means = accelerator.reduce(torch.tensor([*totals.values()], device=accelerator.device), "mean")
    return dict(zip(totals, means.tolist(), strict=True))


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
                columns = [s.column(name) for name in ("LEMMA", "UPOS", "XPOS", "HEAD", "DEPREL")]
                digest.update(repr((s.forms, columns, s.mwes)).encode())
                if scope := scope_of(s):
                    digest.update(repr(scope.kinds).encode() + scope.members.tobytes())
    return digest.hexdigest()


def _keep(
    network: Network, optimizer: torch.optim.Optimizer, best: dict[str, Any], job: Job, run: str
) -> None:
    if job.checkpoint is not None:
        job.checkpoint.mkdir(parents=True, exist_ok=True)
        state = {"run": run, "metrics": json.dumps(network.metrics), "best": best}
        tuned = {name: p.detach() for name, p in network.named_parameters() if p.requires_grad}
        state |= {"network": tuned, "optimizer": optimizer.state_dict()}
        with replacing(job.checkpoint / CHECKPOINT) as stream:
            try:
                torch.save(state, stream)
            except RuntimeError as error:
                # On a full disk, torch hides the OSError behind its failure to close the archive.
                raise error.__context__ or error from None
        write_log(network.metrics, job.checkpoint)


def _resume(
    network: Network, optimizer: torch.optim.Optimizer, job: Job, run: str
) -> dict[str, Any]:
    """Restore the last finished epoch, and return the best weights so far."""
    if job.checkpoint is None or not (path := job.checkpoint / CHECKPOINT).exists():
        return {}
    state = torch.load(os.fspath(path), map_location="cpu", weights_only=True)
    if state["run"] != run:
        job.progress.note("the checkpoint is of a run with other data or settings; starting anew")
        return {}
    network.load_state_dict(state["network"], strict=False)
    optimizer.load_state_dict(state["optimizer"])
    network.metrics = json.loads(state["metrics"])
    job.progress.note(f"resuming after epoch {len(network.metrics)}")
    return dict(state["best"])
