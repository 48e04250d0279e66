"""Running the link model through ONNX Runtime, without PyTorch."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from phraseme.arrays import Floats
from phraseme.systems.accurate.inputs import Batch, Stretch
from phraseme.systems.accurate.links import Reader
from phraseme.systems.accurate.runtime.saved import LinkConfig
from phraseme.systems.subwords import Cutter, Window


def open_session(path: Path) -> onnxruntime.InferenceSession:
    # Our own threads take a window each. That scales better than ONNX Runtime's pool on matrices
    # so small, and leaves no thread running when a process forks.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])


class OnnxReader:
    def __init__(self, folder: Path, config: LinkConfig) -> None:
        tokenizer = Tokenizer.from_file(os.fspath(folder / "encoder/tokenizer.json"))
        self._windows = Cutter(
            tokenizer=tokenizer, unknown=config.unknown, window=config.settings.window
        )
        self._pieces = np.load(folder / "pieces.npy", mmap_mode="r")
        self._encoder = open_session(folder / "encoder.onnx")
        self._head = open_session(folder / "head.onnx")

    def _encode(self, window: Window) -> Floats:
        embedded = self._pieces[list(window.pieces)].astype(np.float32)
        (states,) = self._encoder.run(None, {"embedded": embedded})
        states = states[: window.words[-1].stop]
        means: Floats = np.add.reduceat(states, [word.start for word in window.words])
        means /= [[len(word)] for word in window.words]
        return means

    def __call__(self, stretches: Sequence[Stretch], batch: Batch) -> tuple[Floats, Floats]:
        windows = [window for stretch in stretches for window in self._windows(stretch.forms)]
        with ThreadPoolExecutor(_threads()) as pool:
            vectors = np.concatenate(list(pool.map(self._encode, windows)))
        names = [argument.name for argument in self._head.get_inputs()]
        links, categories = self._head.run(None, dict(zip(names, (vectors, *batch), strict=True)))
        return links, categories


def reader(folder: Path, config: LinkConfig) -> Reader:
    return OnnxReader(folder, config)


def _threads() -> int:
    stated = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, int(stated)) if stated.isdecimal() else os.cpu_count() or 1
