"""A saved link model in PyTorch: to tag on a GPU, or to train further."""

from pathlib import Path

import torch
from safetensors.torch import load_file

from phraseme.errors import PhrasemeError
from phraseme.systems.accurate.links import Reader
from phraseme.systems.accurate.network import LinkNetwork
from phraseme.systems.accurate.runtime.pieces import Pieces
from phraseme.systems.accurate.runtime.saved import WEIGHTS, LinkConfig
from phraseme.systems.neural.encoder import WordEncoder
from phraseme.systems.neural.network import own_device


def restore(folder: Path, config: LinkConfig, kind: type[WordEncoder] = WordEncoder) -> LinkNetwork:
    if not (folder / WEIGHTS).exists():
        raise PhrasemeError(
            f"{folder.parent}: saved for tagging only, so it can neither be trained further "
            "nor run in PyTorch"
        )
    encoder = kind.blank(folder / "encoder", window=config.settings.window)
    network = LinkNetwork(encoder=encoder, inventory=config.inventory, settings=config.settings)
    table = encoder.model.get_input_embeddings().weight
    name = next(name for name, value in network.named_parameters() if value is table)
    pieces = torch.from_numpy(Pieces(folder)[:])
    weights = load_file(folder / WEIGHTS) | {name: pieces}
    if "head.traits.weight" in weights:  # Its name in format 1.
        weights["head.attributes.weight"] = weights.pop("head.traits.weight")
    network.load_state_dict(weights)
    return network


def reader(folder: Path, config: LinkConfig) -> Reader:
    return restore(folder, config).to(own_device()).read
