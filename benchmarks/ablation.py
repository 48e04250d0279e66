"""What each part of `accurate` adds, on Irish and Hindi training and dev data:

python -m benchmarks.ablation --data DIR

A model of the first half of each corpus tags the second. Finished models are kept.
"""

import argparse
import os
from pathlib import Path

import phraseme
from phraseme import Sentence
from phraseme.cli.messages import Meter
from phraseme.reproduce.data import Benchmark
from phraseme.reproduce.runs import starting_model
from phraseme.reproduce.suites import other_languages
from phraseme.systems.accurate.join import LINKS_ALONE, gather
from phraseme.views.tables import Table, percent

LANGUAGES = ("ga", "hi")


def halves(data, language):
    paths = Benchmark.find(data, "parseme-1.2", language).train_and_dev
    sentences = [sentence for path in paths for sentence in phraseme.read(path)]
    return sentences[: len(sentences) // 2], sentences[len(sentences) // 2 :]


def joined(system, sentences, language):
    return system.find(sentences, language, None)


def trees(system, sentences, language):
    return system.trees.find(sentences, language, None)


def links(system, sentences, language):
    links = system.links.read(sentences, language)
    return LINKS_ALONE.find(gather(sentences, language, links, system.trees))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--work", type=Path, default=Path("runs"))
    arguments, rows = parser.parse_args(), []
    corpora = {language: halves(arguments.data, language) for language in LANGUAGES}
    start = starting_model(other_languages(arguments.data), arguments.work, Meter())

    def model(name, together=False, **settings):
        def folder(language):
            own = LANGUAGES if together else [language]
            out = arguments.work / f"ablation-{name}-{'-'.join(own)}"
            if not out.exists():
                data = {code: corpora[code][0] for code in own}
                phraseme.train(data, out, system="accurate", **settings)
            return out

        return folder

    def add(what, folder, find=joined, runtime="onnx"):
        os.environ["PHRASEME_RUNTIME"] = runtime
        figures = []
        for language, (_, gold) in corpora.items():
            found = find(phraseme.load(folder(language)).model.system, gold, language)
            figures.append(
                phraseme.evaluate(gold, map(Sentence.with_mwes, gold, found, strict=True)).mwe.f
            )
        rows.append([what, *map(percent, [*figures, sum(figures) / len(figures)])])
        Meter().note("; ".join(rows[-1]))

    add("trees", model("alone"), trees)
    add("links", model("alone"), links)
    add("both", model("alone"))
    add("both, PyTorch in float32", model("alone"), runtime="torch")
    add("starting from other languages", model("started", encoder=str(start)))
    add("the same, PyTorch in float32", model("started", encoder=str(start)), runtime="torch")
    add("other languages only", lambda language: start)
    add("GA and HI together", model("plain", True))
    add("together, --inhibition", model("inhibition", True, inhibition=True))
    add("together, --adversarial", model("adversary", True, adversarial=True))
    print(Table("", ["", "GA", "HI", "mean"], rows).markdown())


main()
