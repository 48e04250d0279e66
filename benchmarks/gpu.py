"""Train each neural system on a GPU, then tag with the saved model there and on the CPU:

python -m benchmarks.gpu --data DATA

The encoder has BERT base's shape and random weights, so the speeds are real and the scores are not.
"""

import argparse
import multiprocessing
import os
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import phraseme
from phraseme.views.tables import Table

SYSTEMS = {
    "accurate": {"epochs": 3, "batch_size": 32},
    "bert": {"epochs": 3, "batch_size": 32, "inhibition": True, "adversarial": True},
    "mumuls": {"epochs": 3, "batch_size": 32},
}
_PIECES = 8000


def random_encoder(sentences, folder):
    from transformers import BertConfig, BertModel, BertTokenizer

    blank = BertTokenizer(do_lower_case=False)
    blank.train_new_from_iterator((s.text for s in sentences), _PIECES).save_pretrained(folder)
    BertModel(BertConfig(vocab_size=_PIECES)).save_pretrained(folder)


def words(sentences):
    return sum(len(sentence.forms) for sentence in sentences)


def tag(model, path, devices):
    """Words a second, and what was found. It needs a process in which CUDA has not started."""
    os.environ["CUDA_VISIBLE_DEVICES"] = devices
    tagger, sentences = phraseme.load(model, lang="hi"), list(phraseme.read(path))
    tagger.tag(sentences[:20])
    start = time.perf_counter()
    tagged = tagger.tag(sentences)
    rate = words(sentences) / (time.perf_counter() - start)
    return rate, {(at, mwe.words) for at, sentence in enumerate(tagged) for mwe in sentence.mwes}


def row(system, data, folder):
    corpora = {
        code: list(phraseme.read(data / f"parseme-1.2/{code.upper()}/train.cupt.xz"))
        for code in ("ga", "hi")
    }
    settings = dict(SYSTEMS[system])
    if system != "mumuls":
        random_encoder([*corpora["ga"], *corpora["hi"]], folder / "encoder")
        settings["encoder"] = str(folder / "encoder")
    start = time.perf_counter()
    phraseme.train(corpora, folder / system, system=system, **settings)
    seconds, results = time.perf_counter() - start, []
    for devices in "0", "":
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            path = data / "parseme-1.2/HI/test.cupt.xz"
            results.append(pool.submit(tag, folder / system, path, devices).result())
    (on_gpu, one), (on_cpu, other) = results
    agreed = f"{len(one & other)} of {len(one | other)}"
    return [system, f"{seconds:.0f}", f"{on_gpu:,.0f}", f"{on_cpu:,.0f}", agreed]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("systems", nargs="*", metavar="SYSTEM", help=", ".join(SYSTEMS))
    parser.add_argument("--data", type=Path, required=True)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        rows = [row(system, given.data, Path(folder)) for system in given.systems or SYSTEMS]
    titles = ["system", "training, s", "words/s, GPU", "words/s, CPU", "MWEs found on both"]
    print(Table("", titles, rows).markdown())


if __name__ == "__main__":
    main()
