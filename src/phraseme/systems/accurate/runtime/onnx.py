"""Running the link model through ONNX Runtime, without PyTorch."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from phraseme.arrays import Floats
from phraseme.systems.accurate.inputs import Batch, Stretch
from phraseme.systems.accurate.links import Reader
from phraseme.systems.accurate.runtime.pieces import Pieces
from phraseme.systems.accurate.runtime.saved import TOKENIZER, LinkConfig
from phraseme.systems.subwords import Cutter, Window


def open_session(path: Path) -> onnxruntime.InferenceSession:
    # Our own threads take some sentences each. That scales better than ONNX Runtime's pool on
    # matrices so small, and leaves no thread running when a process forks.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # On a CPU, the fused operator takes three times as long as its two parts.
    return onnxruntime.InferenceSession(
        path, options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )


class OnnxReader:
    def __init__(self, folder: Path, config: LinkConfig) -> None:
        tokenizer = Tokenizer.from_file(os.fspath(folder / TOKENIZER))
        self._windows = Cutter(
            tokenizer=tokenizer, unknown=config.unknown, window=config.settings.window
        )
        self._pieces = Pieces(folder)
        self._encoder = open_session(folder / "encoder.onnx")
        self._head = open_session(folder / "head.onnx")

    def _encode(self, window: Window) -> Floats:
        (states,) = self._encoder.run(None, {"embedded": self._pieces[list(window.pieces)]})
        states = states[: window.words[-1].stop]
        means: Floats = np.add.reduceat(states, [word.start for word in window.words])
        means /= [[len(word)] for word in window.words]
        return means

    def __call__(self, stretches: Sequence[Stretch], batch: Batch) -> tuple[Floats, ...]:
        """Windows go one at a time, as those of one call would be rounded on the same scale."""
        windows = [window for stretch in stretches for window in self._windows(stretch.forms)]
        vectors = np.concatenate([self._encode(window) for window in windows])
        names = [argument.name for argument in self._head.get_inputs()]
        return tuple(self._head.run(None, dict(zip(names, (vectors, *batch), strict=True))))


def reader(folder: Path, config: LinkConfig) -> Reader:
    return OnnxReader(folder, config)
