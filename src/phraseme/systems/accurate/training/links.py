"""Training the link model, with defaults that follow the machine."""

import math
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from phraseme.errors import UsageError
from phraseme.systems import Corpora, Job
from phraseme.systems.accurate.inputs import Inventory
from phraseme.systems.accurate.network import LinkNetwork
from phraseme.systems.accurate.runtime.saved import CONFIG, LINKS, LinkConfig
from phraseme.systems.accurate.runtime.torch import restore
from phraseme.systems.accurate.sampling import quotas
from phraseme.systems.accurate.training.export import export_encoder
from phraseme.systems.neural.frozen import FrozenEncoder
from phraseme.systems.neural.loop import Recipe, fit
from phraseme.systems.neural.network import own_device
from phraseme.systems.neural.precision import mixed_on_cpu
from phraseme.systems.settings import AccurateSettings

_EPOCHS = 3, 8
_CPU_WORDS = 250_000
"""How many words a CPU reads in all, as far as the limits on epochs allow."""
_CPU_TUNED_LAYERS = 4
_SAMPLE = 200


def settle(settings: AccurateSettings, corpora: Corpora, depth: int, gpu: bool) -> AccurateSettings:
    """The settings with a value for each that was left at 0."""
    if settings.layers > depth:
        raise UsageError(f"layers must be at most the encoder's {depth}, not {settings.layers}")
    layers = settings.layers or (depth if gpu else math.ceil(depth * 2 / 3))
    tuned = min(layers, settings.tuned_layers or (layers if gpu else _CPU_TUNED_LAYERS))
    sentences: Counter[tuple[str, bool]] = Counter()
    words: Counter[tuple[str, bool]] = Counter()
    for language, corpus in corpora.items():
        for sentence in corpus:
            sentences[language, bool(sentence.mwes)] += 1
            words[language, bool(sentence.mwes)] += len(sentence.forms)
    read = sum(n * words[kind] / sentences[kind] for kind, n in quotas(sentences).items())
    epochs = _EPOCHS[1] if gpu else min(max(round(_CPU_WORDS / read), _EPOCHS[0]), _EPOCHS[1])
    return replace(
        settings,
        layers=layers,
        tuned_layers=tuned,
        epochs=settings.epochs or epochs,
        learning_rate=settings.learning_rate or (8e-5 if tuned <= _CPU_TUNED_LAYERS else 3e-5),
    )


def prepare(job: Job, settings: AccurateSettings) -> LinkNetwork:
    """A network that is ready to learn. If the encoder names a model of ours, it starts there."""
    settings.check(list(job.train))
    gpu, folder, earlier = torch.cuda.is_available(), Path(settings.encoder, LINKS), None
    torch.manual_seed(job.seed)
    if (folder / CONFIG).is_file():
        earlier = restore(folder, LinkConfig.read(folder), FrozenEncoder)
        encoder = earlier.encoder
        settings = replace(settings, layers=settings.layers or earlier.settings.layers)
    else:
        encoder = FrozenEncoder.pretrained(settings.encoder, window=settings.window)
    assert isinstance(encoder, FrozenEncoder)
    settings = settle(settings, job.train, encoder.model.config.num_hidden_layers, gpu)
    job.progress.note(
        f"tuning the last {settings.tuned_layers} of the encoder's first {settings.layers} layers "
        f"for {settings.epochs} epochs"
    )
    encoder.freeze(layers=settings.layers, tuned=settings.tuned_layers)
    if not earlier:
        # Better to refuse an encoder now than after hours of training.
        with tempfile.TemporaryDirectory() as scratch:
            export_encoder(encoder, Path(scratch, "encoder.onnx"))
    inventory = Inventory.learn(job.train, earlier.inventory if earlier else None)
    network = LinkNetwork(encoder=encoder, inventory=inventory, settings=settings)
    stretches = [
        stretch
        for corpora in (job.train, job.dev)
        for language, corpus in corpora.items()
        for sentence in corpus
        for _, stretch in inventory.stretches(sentence, language)
    ]
    network.to(own_device()).eval()
    with torch.no_grad(), mixed_on_cpu():
        encoder.remember([window for s in stretches for window in encoder.windows(s.forms)])
        if earlier:
            network.head.inherit(earlier.head)
        else:
            sample = stretches[:: 1 + len(stretches) // _SAMPLE]
            network.head.standardise(network.vectors(sample)[0])
    return network


def learn(network: LinkNetwork, job: Job) -> None:
    fit(network, job, _recipe(network.settings))


def revise(network: LinkNetwork, job: Job, late: Corpora) -> None:
    """Learn more sentences, among as many of the job's, so that those are not forgotten."""
    random, size = np.random.default_rng(job.seed), max(map(len, late.values()))
    mixed = {
        language: [
            *new,
            *(old[i] for i in random.permutation(len(old)).tolist()[: len(new) or size]),
        ]
        for language, old in job.train.items()
        for new in [late.get(language, ())]
    }
    epochs, rate = math.ceil(network.settings.epochs / 2), network.settings.learning_rate / 2
    job.progress.note(f"learning the held-out sentences for {epochs} epochs")
    log, network.metrics = network.metrics, []
    recipe = _recipe(replace(network.settings, epochs=epochs, learning_rate=rate))
    fit(network, replace(job, train=mixed, dev={}, checkpoint=None), recipe)
    network.metrics = log + [m | {"epoch": len(log) + m["epoch"]} for m in network.metrics]


def _recipe(settings: AccurateSettings) -> Recipe:
    return Recipe(settings=settings, warm_up=0.1, clip=5.0, mixed_on_cpu=True)
