"""Time each feature through each interface, beside its peers. Run it on an idle Linux machine:

python -m benchmarks.speed --data DIR [PART...]
"""

import argparse
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from functools import cached_property
from pathlib import Path

import phraseme
from benchmarks import inputs, service
from phraseme import models
from phraseme.views.tables import Table

LANGUAGES = ("en", "de", "pl")
MILLION = 1_000_000


def measure(*arguments, cores="0"):
    """A Python command's seconds, peak megabytes and output, held to some cores."""
    wrapper = ["taskset", "-c", cores, shutil.which("time"), "-f", "%M", sys.executable]
    start = time.perf_counter()
    done = subprocess.run([*wrapper, *map(str, arguments)], capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr)
    return time.perf_counter() - start, int(done.stderr.split()[-1]) * 1024 / 1e6, done.stdout


def command(*arguments, cores="0"):
    return measure("-m", "phraseme", *arguments, cores=cores)[:2]


def probe(*arguments, cores="0"):
    _, megabytes, output = measure("-m", "benchmarks.probes", *arguments, cores=cores)
    return float(output.split()[-1]), megabytes


class Benchmark:
    """Each public method is a part, and yields rows: what, result, peak memory."""

    def __init__(self, data, folder, others):
        self._data, self._folder, self._others = data, folder, others

    def _raw(self, language, words):
        return inputs.raw_file(self._data, self._folder, language, words)

    def _parsed(self, language, words):
        return inputs.parsed_file(self._data, self._folder, language, words)

    @cached_property
    def _mbert(self):
        sentences = random.Random(0).sample(inputs.corpus(self._data, inputs.PARSED["en"]), 400)
        phraseme.write(sentences, path := self._folder / "peer.cupt")
        seconds, megabytes = probe("mbert", path, cores="0,1")
        return sum(len(sentence.forms) for sentence in sentences) / seconds, megabytes

    def _rate(self, what, words, measured):
        rate = words / measured[0]
        return what, f"{rate:,.0f} words/s, {rate / self._mbert[0]:.3g} × mBERT", measured[1]

    def _tag(self, what, language, path, words, jobs=1):
        options = [
            "--lang",
            language,
            "--jobs",
            jobs,
            "--to",
            path.suffix[1:].replace("txt", "jsonl"),
        ]
        measured = command(
            "tag", path, *options, "-o", "/dev/null", cores="0" if jobs == 1 else "0,1"
        )
        return self._rate(f"{what}, {language}, {words:,} words", words, measured)

    def peers(self):
        yield "mBERT, two cores, en", f"{self._mbert[0]:,.0f} words/s", self._mbert[1]
        measured = probe("mumuls", self._parsed("en", 100_000), cores="0,1")
        yield self._rate("MUMULS, two cores, en", 100_000, measured)

    def start(self):
        runs = {"--help": ["--help"]}
        runs |= {
            f"tag --text, {code}": ["tag", f"--lang={code}", "--text=Go."] for code in LANGUAGES
        }
        for what, arguments in runs.items():
            seconds, megabytes = zip(*(command(*arguments) for _ in range(3)), strict=True)
            yield what, f"{statistics.median(seconds):.2f} s", max(megabytes)

    def tag(self):
        for code in LANGUAGES:
            for words in (100_000, MILLION):
                yield self._tag("text to JSON Lines", code, self._raw(code, words), words)
            yield self._tag("cupt to cupt", code, self._parsed(code, MILLION), MILLION)
        measured = command("extract", self._raw("en", MILLION), "--lang=en", "-o", "/dev/null")
        yield self._rate("extract, en, 1,000,000 words", MILLION, measured)

    def languages(self):
        for code in self._others or sorted(set(models.installed()) - set(LANGUAGES)):
            yield self._tag("text to JSON Lines", code, self._raw(code, MILLION), MILLION)

    def large(self):
        path = self._raw("en", 10 * MILLION)
        yield self._tag("text to JSON Lines", "en", path, 10 * MILLION)
        yield self._tag("the same with --jobs 2", "en", path, 10 * MILLION, jobs=2)

    def largest(self):
        for code in LANGUAGES:
            if code != "en":
                yield self._tag(
                    "text to JSON Lines", code, self._raw(code, 10 * MILLION), 10 * MILLION
                )
            yield self._tag("cupt to cupt", code, self._parsed(code, 10 * MILLION), 10 * MILLION)

    def hostile(self):
        path, draw = self._folder / "hostile.txt", random.Random(0)
        path.write_text("take give up out of the make a " * 12_500)
        yield self._tag("“take give up out of the make a”", "en", path, 100_000)
        path.write_text(
            " ".join("".join(draw.choices("abcdefghiklmnoprst", k=8)) for _ in range(300_000))
        )
        yield self._tag("all words new, no sentence ends", "en", path, 300_000)

    def library(self):
        for code in LANGUAGES:
            path = self._raw(code, 100_000)
            yield self._rate(
                f"Tagger.tag, {code}, 100,000 words", 100_000, probe("batch", code, path)
            )
            yield self._rate(
                f"spaCy pipe, {code}, 100,000 words", 100_000, probe("spacy_pipe", code, path)
            )
            seconds, megabytes = probe("one_by_one", code, self._raw(code, 30_000))
            yield (
                f"Tagger.tag, {code}, sentence by sentence",
                f"{1000 * seconds:.2f} ms each",
                megabytes,
            )

    def http(self):
        for code, seconds in zip(LANGUAGES, (30, 10, 10), strict=True):
            texts = [sentence.text for sentence in inputs.corpus(self._data, inputs.PARSED[code])]
            rate, errors, memory = service.measure(code, texts, seconds)
            result = f"{rate:.0f} requests/s, {errors} errors; MB every 10 s: {memory}"
            yield f"HTTP, {code}, one sentence, 16 clients, {seconds} s", result, max(memory)

    def corpora(self):
        path = self._parsed("en", MILLION)
        (ours, megabytes), (theirs, _) = probe("read", path), probe("read_with_conllu", path)
        yield (
            "reading cupt",
            f"{MILLION / ours:,.0f} words/s, {theirs / ours:.1f} × conllu",
            megabytes,
        )
        seconds, megabytes = command("evaluate", path, path)
        yield "evaluate, 1,000,000 words", f"{seconds:.1f} s", megabytes
        gold = self._data / "parseme-1.2/GA/test.cupt.xz"
        seconds, megabytes = command(
            "compare", gold, *self._data.glob("parseme-1.2/systems/*/GA/*.xz")
        )
        yield "compare, four systems on GA, 10,000 resamples", f"{seconds:.1f} s", megabytes

    def train(self):
        for words in (200_000, MILLION):
            sentences = [s for code in ("cs", "pl") for s in inputs.prose(self._data, code)]
            phraseme.write(inputs.take(sentences, words), path := self._folder / "train.cupt")
            seconds, megabytes = command(
                "train", path, "--lang=cs", "--out", self._folder / "model"
            )
            yield f"train, {words:,} Czech and Polish words", f"{seconds:.0f} s", megabytes

    def accurate(self):
        corpus = [s for p in ("train", "dev") for s in inputs.corpus(self._data, f"streusle/{p}")]
        phraseme.write(inputs.take(corpus, 50_000), path := self._folder / "train.cupt")
        model = self._folder / "accurate"
        options = ["--lang=en", "--system=accurate", "--out", model]
        seconds, megabytes = command("train", path, *options, cores="0,1")
        yield "accurate, train, 50,000 words, two cores", f"{seconds:.0f} s", megabytes
        seconds, megabytes = command("tag", "--model", model, "--text=Go.", cores="0,1")
        yield "accurate, tag --text", f"{seconds:.2f} s", megabytes
        for what, path in {
            "text": self._raw("en", 100_000),
            "cupt": self._parsed("en", 100_000),
        }.items():
            measured = command("tag", path, "--model", model, "-o", "/dev/null", cores="0,1")
            yield self._rate(f"accurate, {what}, en, 100,000 words, two cores", 100_000, measured)
        seconds, megabytes = probe("one_by_one", model, self._raw("en", 10_000), cores="0,1")
        yield "accurate, sentence by sentence", f"{1000 * seconds:.1f} ms each", megabytes

    def padding(self):
        sentences = random.Random(0).sample(inputs.corpus(self._data, "parseme-1.2/GA/dev"), 64)
        phraseme.write(sentences, path := self._folder / "padding.cupt")
        for task in ("train", "tag"):
            ours, padded = (
                probe("bert", path, task, how, cores="0,1") for how in ("ours", "padded")
            )
            result = f"{ours[0]:.1f} s, {padded[0] / ours[0]:.1f} × padding to 150"
            yield f"bert, {task}, 64 Irish sentences, two cores", result, ours[1]


def main():
    parts = [name for name in vars(Benchmark) if not name.startswith("_")]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--lang", action="append", help="limit the part `languages` to these")
    arguments, rows = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(arguments.data, Path(folder), arguments.lang)
        for part in arguments.parts or parts:
            for what, result, megabytes in getattr(benchmark, part)():
                rows.append([what, result, f"{megabytes:,.0f}"])
                print(*rows[-1], sep="; ", file=sys.stderr, flush=True)
    print(Table("", ["what", "result", "peak MB"], rows).markdown())


main()
