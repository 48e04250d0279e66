"""A link model as it lies on disk, and the choice of a runtime for it."""

import mmap
import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from importlib.util import find_spec
from pathlib import Path

import orjson

from phraseme.corpus import Sentence
from phraseme.errors import PhrasemeError, import_extra
from phraseme.systems.accurate.inputs import DISGUISE_LENGTH, Inventory, disguised
from phraseme.systems.accurate.links import Links, Reader
from phraseme.systems.accurate.runtime.threads import in_threads
from phraseme.systems.settings import AccurateSettings

LINKS = "links"
"""The link model's folder within a model's."""
CONFIG = "outline.json"
TOKENIZER = "encoder/tokenizer.json"
WEIGHTS = "weights.safetensors"
"""For PyTorch. A model that is saved for tagging only has none."""


@dataclass(frozen=True, slots=True)
class LinkConfig:
    """What is needed, beside the encoder's own files, to build the network again."""

    inventory: Inventory
    settings: AccurateSettings
    unknown: int
    """The sub-word that stands for a word that has none."""

    @classmethod
    def read(cls, folder: Path) -> LinkConfig:
        saved = orjson.loads((folder / CONFIG).read_bytes())
        settings = AccurateSettings(**saved["settings"])
        if "traits" in (inventory := saved["inventory"]):  # Format 1 has them in clear.
            inventory["attributes"] = {disguised(k): n for k, n in inventory.pop("traits").items()}
        if isinstance(run := inventory["attributes"], str):
            names = re.findall(f".{{{DISGUISE_LENGTH}}}", run)
            inventory["attributes"] = {name: number for number, name in enumerate(names, 1)}
        return cls(Inventory(**inventory), settings, saved["unknown"])

    def write(self, folder: Path) -> None:
        """Attributes, nearly all of the file, are run together in the order of their numbers."""
        stated, numbers = asdict(self), self.inventory.attributes
        stated["inventory"]["attributes"] = "".join(sorted(numbers, key=numbers.__getitem__))
        (folder / CONFIG).write_bytes(orjson.dumps(stated))


class SavedLinks:
    def __init__(self, folder: Path) -> None:
        self.config = LinkConfig.read(folder)
        # Mapped files cost no memory, and can be saved again after the folder has gone.
        self._files = {p.relative_to(folder): _mapped(p) for p in folder.rglob("*") if p.is_file()}
        self._runtime = _runtime(folder)
        self._reader = _reader(self._runtime, folder, self.config)

    def read(self, sentences: Sequence[Sentence], language: str) -> Links:
        def read(part: Sequence[Sentence]) -> Links:
            return Links.read(part, language, self.config.inventory, self._reader)

        return in_threads(read, sentences) if self._runtime == "onnx" else read(sentences)

    def save(self, folder: Path) -> None:
        for name, content in self._files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        self.config.write(folder)


def _mapped(path: Path) -> mmap.mmap | bytes:
    with path.open("rb") as stream:
        if not path.stat().st_size:
            return b""
        return mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)


def _runtime(folder: Path) -> str:
    on_gpu = (folder / WEIGHTS).exists() and _has_gpu()
    runtime = os.environ.get("PHRASEME_RUNTIME") or ("torch" if on_gpu else "onnx")
    if runtime not in ("onnx", "torch"):
        raise PhrasemeError(f"PHRASEME_RUNTIME must be onnx or torch, not {runtime!r}")
    return runtime


def _reader(runtime: str, folder: Path, config: LinkConfig) -> Reader:
    extra = "onnx" if runtime == "onnx" else "neural"
    module = import_extra(f"phraseme.systems.accurate.runtime.{runtime}", extra)
    reader: Reader = module.reader(folder, config)
    return reader


def _has_gpu() -> bool:
    """Importing torch takes seconds, so it is only asked where there is a driver."""
    if not (shutil.which("nvidia-smi") and find_spec("torch") and find_spec("transformers")):
        return False
    import torch

    return torch.cuda.is_available()
