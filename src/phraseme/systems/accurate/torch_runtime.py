"""A saved link model in PyTorch: to tag on a GPU, or to train further."""

from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file

from phraseme.errors import PhrasemeError
from phraseme.systems.accurate.links import Reader
from phraseme.systems.accurate.network import LinkNetwork
from phraseme.systems.accurate.saved import WEIGHTS, Outline
from phraseme.systems.neural.encoder import WordEncoder


def restore(folder: Path, outline: Outline, kind: type[WordEncoder] = WordEncoder) -> LinkNetwork:
    if not (folder / WEIGHTS).exists():
        raise PhrasemeError(
            f"{folder.parent}: saved for tagging only, so it can neither be trained further "
            "nor run in PyTorch"
        )
    encoder = kind.blank(folder / "encoder", window=outline.settings.window)
    network = LinkNetwork(encoder=encoder, inventory=outline.inventory, settings=outline.settings)
    table = encoder.model.get_input_embeddings().weight
    name = next(name for name, value in network.named_parameters() if value is table)
    pieces = torch.from_numpy(np.load(folder / "pieces.npy"))
    network.load_state_dict(load_file(folder / WEIGHTS) | {name: pieces})
    return network


def reader(folder: Path, outline: Outline) -> Reader:
    return restore(folder, outline).to("cuda" if torch.cuda.is_available() else "cpu").read
