"""Time each interface beside an earlier release and beside its peers, on an idle Linux machine:

python -m benchmarks.speed --data DIR --baseline SRC_DIR [PART...]

`headline` and `peers` run by default. Everything has one core unless it says otherwise.
"""

import argparse
import random
import sys
import tempfile
from functools import cache
from itertools import cycle
from pathlib import Path

import phraseme
from benchmarks import inputs, peers
from benchmarks.releases import ROOT, Release
from phraseme import models
from phraseme.views.tables import Table

LANGUAGES = ("en", "de", "pl")
MILLION = 1_000_000
DISCARD = ("-o", "/dev/null")


def _listed(values, form):
    return ", ".join(format(value, form) for value in values)


class Benchmark:
    """Each public method is a part, and yields rows: what, result, times as fast, peak memory.

    A run is a function from a release to its `Cost`.
    """

    def __init__(self, data, folder, baseline, scale):
        self._data, self._folder, self._scale = data, folder, scale
        self._ours = Release(ROOT / "src", folder / "ours")
        self._releases = [self._ours, *([Release(baseline, folder / "old")] if baseline else [])]
        self._raw = cache(lambda code, n: inputs.raw_file(data, folder, code, int(n * scale)))
        self._warm = cache(lambda code: self._ours.command(*self._one_word(code)))

    def _parsed(self, code, words, repeat=False):
        words = int(words * self._scale)
        return inputs.parsed_file(self._data, self._folder, code, words, repeat=repeat)

    def _one_word(self, code):
        return "tag", f"--lang={code}", "--text=Go."

    def _row(self, what, runs, result, *, repeats=1, compared=True):
        """The releases take turns, so that a drift of the machine's speed falls on both."""
        releases, medians = self._releases if compared else [self._ours], []
        for run in runs:
            turns = [[run(release) for release in releases] for _ in range(repeats)]
            medians.append([sorted(costs)[repeats // 2] for costs in zip(*turns, strict=True)])
        ours = [costs[0] for costs in medians]
        ratios = [old.seconds / new.seconds for new, *olds in medians for old in olds]
        megabytes = max(cost.megabytes for cost in ours)
        return what, result([cost.seconds for cost in ours]), _listed(ratios, ".2f"), megabytes

    def _rates(self, what, cases, **options):
        """Each case is a run and its number of words."""
        runs, sizes = zip(*cases, strict=True)

        def result(seconds):
            rates = (round(n / each, -2) for n, each in zip(sizes, seconds, strict=True))
            return _listed(rates, ",.0f") + " words/s"

        rounded = dict.fromkeys(float(f"{size:.2g}") for size in sizes)
        return self._row(what.format(_listed(rounded, ",.0f") + " words"), runs, result, **options)

    def _seconds(self, what, runs, **options):
        return self._row(what, runs, lambda seconds: _listed(seconds, ".2f") + " s", **options)

    def _tag(self, code, source, *options, jobs=1, command="tag"):
        self._warm(code)
        (path, words), to = source, "cupt" if source[0].suffix == ".cupt" else "jsonl"
        arguments = command, path, f"--lang={code}", f"--jobs={jobs}", f"--to={to}", *options
        return lambda release: release.command(*arguments, *DISCARD, cores=jobs), words

    def _text(self, words, codes=LANGUAGES, jobs=1):
        what = f"text to JSON Lines{', `--jobs 2`' * (jobs > 1)}, {{}}: {', '.join(codes)}"
        return self._rates(what, [self._tag(c, self._raw(c, words), jobs=jobs) for c in codes])

    def _probe(self, name, code, words, *arguments, cores=1):
        self._warm(code)
        path, words = self._raw(code, words)
        return lambda release: release.probe(name, code, path, *arguments, cores=cores), words

    def _start(self, what, *, first, repeats):
        def run(release, code):
            if first:
                release.forget()
            return release.command(*self._one_word(code))

        for code in LANGUAGES:
            self._warm(code)
        runs = [lambda release, code=code: run(release, code) for code in LANGUAGES]
        row = self._seconds(f"{what}: {', '.join(LANGUAGES)}", runs, repeats=repeats)
        if first:
            self._warm.cache_clear()
        return row

    def _interfaces(self, code, words):
        cupt = self._tag(code, self._parsed(code, words))
        yield self._rates(f"cupt to cupt, {{}}, {code}", [cupt])
        probes = [self._probe(name, code, words) for name in ("batch", "short_texts", "spacy_pipe")]
        names = "`Tagger.tag`, `tag_texts` on sentences, spaCy's `pipe`"
        yield self._rates(f"{{}}, {code}: {names}", probes)
        extract = self._tag(code, self._raw(code, words), command="extract")
        yield self._rates(f"`extract`, {{}}, {code}", [extract])

    def _sentences(self, code):
        yield self._row(
            f"one sentence, {code}: `Tagger.tag`",
            [self._probe("one_by_one", code, 15_000)[0]],
            lambda seconds: f"{1000 * seconds[0]:.2f} ms",
        )
        yield self._row(
            f"one sentence, {code}: HTTP with 16 clients, two cores",
            [self._probe("http", code, 100_000, max(0.6, 3 * self._scale), cores=2)[0]],
            lambda seconds: f"{1 / seconds[0]:,.0f} requests/s",
        )

    def _lexicon(self, words):
        entries = int(100_000 * self._scale)
        path = inputs.lexicon_file(self._data, self._folder, entries)
        case = self._tag("en", self._raw("en", words), "--lexicon", path)
        return self._rates(f"`--lexicon` of {entries:,}, {{}}, en: first run, second", [case] * 2)

    def headline(self):
        yield self._text(MILLION)
        yield self._text(MILLION, ["en"], jobs=2)
        yield self._start("`tag --text`", first=False, repeats=3)
        yield self._start("`tag --text`, the very first run", first=True, repeats=1)
        yield from self._interfaces("en", 100_000)
        yield from self._sentences("en")
        yield self._lexicon(100_000)

    def peers(self):
        tagger, listed = phraseme.load("en"), self._folder / "headwords.txt"
        listed.write_text("\n".join(headwords := peers.headwords_of(tagger)), "utf-8")
        scores = peers.scores(inputs.corpus(self._data, "streusle/test"), tagger)
        run, words = self._probe("short_texts", "en", 200_000)
        ours = words / (cost := run(self._ours)).seconds
        result = f"{round(ours, -2):,.0f} words/s, F {100 * scores['ours']:.1f} on STREUSLE"
        yield "peers: `tag_texts`, en", result, "", cost.megabytes
        over = f"over the same {len(headwords):,} headwords"
        for what, name, words, *arguments in [
            ("mBERT in fp32", "mbert", 2_000),
            ("mBERT in 8 bits on ONNX Runtime", "mbert_in_8_bits", 2_000),
            (f"spaCy's `PhraseMatcher` {over}", "phrase_matcher", 200_000, listed),
            (f"NLTK's `MWETokenizer` {over}", "mwe_tokenizer", 200_000, listed),
        ]:
            path, words = self._raw("en", words)
            cost = self._ours.probe(name, path, *arguments, module="peers")
            rate = words / cost.seconds
            score = f", F {100 * scores[name]:.1f}" if name in scores else ""
            result = f"{float(f'{rate:.3g}'):,.0f} words/s{score}; ours is {ours / rate:.3g} ×"
            yield what, result, "", cost.megabytes

    def accurate(self):
        """The ready models, which must be installed."""
        option, alone = "--system=accurate", {"compared": False}
        for jobs, cores in (2, "two cores"), (1, "one core"):
            cases = [
                self._tag(c, self._raw(c, 50_000 * jobs), option, jobs=jobs) for c in LANGUAGES
            ]
            what = f"`accurate`, text to JSON Lines, {cores}, {{}}: {', '.join(LANGUAGES)}"
            yield self._rates(what, cases, **alone)
        runs = [lambda r, c=c: r.command(*self._one_word(c), option, cores=2) for c in LANGUAGES]
        yield self._seconds(
            f"`accurate`, `tag --text`: {', '.join(LANGUAGES)}", runs, repeats=3, **alone
        )
        sources = [self._raw(code, 2_000) for code in LANGUAGES]
        cases = [
            (lambda r, p=path: r.probe("mbert_in_8_bits", p, module="peers"), words)
            for path, words in sources
        ]
        yield self._rates(
            f"mBERT in 8 bits, one core, {{}}: {', '.join(LANGUAGES)}", cases, **alone
        )

    def interfaces(self):
        for words in 10_000, MILLION:
            yield self._text(words)
            for code in LANGUAGES:
                yield from self._interfaces(code, words)
            yield self._lexicon(words)
            self._ours.forget()
            self._warm.cache_clear()
        for code in LANGUAGES:
            yield from self._sentences(code)

    def documents(self):
        for size in 10_000, 300_000:
            lines, words = inputs.raw_lines(self._data, "en", int(size * self._scale))
            for extension, content in inputs.documents(lines).items():
                (path := self._folder / f"document.{extension}").write_bytes(content)
                options = ["--column=text"] * (extension in ("csv", "xlsx", "parquet"))
                case, is_old = self._tag("en", (path, words), *options), extension == "txt"
                yield self._rates(f".{extension} to JSON Lines, {{}}, en", [case], compared=is_old)

    def growth(self):
        for words in 500_000, 5 * MILLION:
            yield self._text(words, ["en"])
        yield self._text(5 * MILLION, ["en"], jobs=2)

    def languages(self):
        for code in sorted(set(models.installed()) - set(LANGUAGES)):
            if (self._data / "raw" / code).is_dir():
                case = self._tag(code, self._raw(code, MILLION))
                yield self._rates(f"text to JSON Lines, {{}}, {code}", [case], compared=False)

    def hostile(self):
        draw, words = random.Random(0), int(200_000 * self._scale)
        for what, forms in {
            "“take give up out of the make a”": cycle("take give up out of the make a".split(" ")),  # noqa: SIM905
            "all words new": iter(lambda: "".join(draw.choices("abcdefghiklmnoprst", k=8)), None),
        }.items():
            path = self._folder / "hostile.txt"
            path.write_text(" ".join(inputs.take(forms, words, lambda form: 1)[0]))
            yield self._rates(f"{what}, {{}}, no sentence ends", [self._tag("en", (path, words))])

    def corpora(self):
        path, words = self._parsed("en", MILLION, repeat=True)
        yield self._rates("reading cupt, {}", [(lambda r: r.probe("read", path), words)])
        conllu = lambda r: r.probe("read_with_conllu", path), words
        yield self._rates("the same with `conllu`", [conllu], compared=False)
        yield self._rates("`evaluate`, {}", [(lambda r: r.command("evaluate", path, path), words)])
        gold = self._data / "parseme-1.2/GA/test.cupt.xz"
        compare = "compare", gold, *self._data.glob("parseme-1.2/systems/*/GA/*.xz")
        yield self._seconds("`compare`, four systems on GA", [lambda r: r.command(*compare)])

    def train(self):
        path, words = self._parsed("en", 200_000)
        train = "train", path, "--lang=en", "--out"
        run = lambda release: release.command(*train, self._folder / f"{id(release)}")  # noqa: E731
        yield self._seconds(f"`train`, {words:,} words, en", [run])

    def neural(self):
        (path, words), model = self._parsed("en", 50_000), self._folder / "accurate"

        def alone(what, *arguments, how=Release.command):
            run = lambda release: how(release, *arguments, cores=2)  # noqa: E731
            return self._seconds(f"{what}, two cores", [run], compared=False)

        train = "train", path, "--lang=en", "--system=accurate", "--out", model
        yield alone(f"`accurate`, `train`, {words:,} words", *train)
        yield alone("`accurate`, `tag --text`", "tag", "--model", model, "--text=Go.")
        yield alone(f"MUMULS, tagging {words:,} words", "mumuls", path, how=Release.probe)
        text, words = self._raw("en", 100_000)
        yield alone(f"`accurate`, text, {words:,} words", "tag", text, "--model", model, *DISCARD)
        irish = random.Random(0).sample(inputs.corpus(self._data, "parseme-1.2/GA/dev"), 64)
        phraseme.write(irish, path := self._folder / "padding.cupt")
        for task in "train", "tag":
            for padding, note in ("ours", ""), ("padded", ", padded to 150"):
                what = f"`bert`, {task}, 64 Irish sentences{note}"
                yield alone(what, "bert", path, task, padding, how=Release.probe)


def main():
    parts = [name for name in vars(Benchmark) if not name.startswith("_")]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--baseline", type=Path, metavar="SRC_DIR", help="a release's src folder")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the inputs' sizes")
    given, rows = parser.parse_args(), []
    if unknown := set(given.parts) - set(parts):
        parser.error(f"unknown part {unknown.pop()!r}; choose from {', '.join(parts)}")
    with tempfile.TemporaryDirectory() as folder:
        benchmark = Benchmark(given.data.resolve(), Path(folder), given.baseline, given.scale)
        for part in given.parts or ("headline", "peers"):
            for *cells, megabytes in getattr(benchmark, part)():
                rows.append([*cells, f"{megabytes:,.0f}"])
                print(*rows[-1], sep=" | ", file=sys.stderr, flush=True)
    print(Table("", ["what", "result", "× the baseline's speed", "peak MB"], rows).markdown())


if __name__ == "__main__":
    main()
