import json
import os
import signal
import subprocess
import sys
import time
from functools import partial

import pytest
from samples import cupt, toy_corpus

import phraseme
from phraseme import files
from phraseme.parallel import shards, tasks
from phraseme.reproduce.data import Benchmark

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals, terminals and limits")
COMMAND = [sys.executable, "-m", "phraseme"]
LONG_TEXT = " ".join(sentence.text.capitalize() for sentence in toy_corpus(3000)) * 8


def test_train_tag_validate_evaluate_compare_extract(run, tmp_path):
    phraseme.write(toy_corpus(100), tmp_path / "train.cupt")
    phraseme.write(toy_corpus(9, seed=7), tmp_path / "test.cupt")
    done = run("train", "en=train.cupt", "--out", "m", "--trees", 40)
    assert "en, by cross-validation: P" in done.stderr and done.stdout == ""
    (tmp_path / "p.cupt").write_text(run("tag", "test.cupt", "--model", "m").stdout)
    run("validate", "p.cupt", "--edition", "1.2")
    scores = json.loads(
        run("evaluate", "test.cupt", "p.cupt", "--seen", "train.cupt", "--json").stdout
    )
    assert (scores["mwe"]["f"], scores["seen_files"]) == (1, ["train.cupt"])
    assert "No files counted as seen" in run("evaluate", "test.cupt", "p.cupt").stdout
    assert run("evaluate", "test.cupt", "p.cupt", "--official").stdout.startswith("## Global")
    assert (
        "\\begin{tabular}"
        in run("compare", "test.cupt", "p.cupt", "p.cupt", "--to", "latex").stdout
    )
    assert "give up\tVPC.full" in run("extract", "train.cupt").stdout


def test_a_pipe_gets_json_lines_in_utf_8_whatever_the_locale(run):
    ascii_locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    done = run(
        "tag",
        "--lang",
        "en",
        "--lines",
        input="Wziął\nShe gave the whole idea up.",
        env=ascii_locale,
    )
    first, second = map(json.loads, done.stdout.splitlines())
    assert first == {
        "text": "Wziął",
        "start": 0,
        "words": [{"form": "Wziął", "start": 0, "end": 5}],
        "mwes": [],
    }
    assert second["mwes"][0].pop("score") > 0.3
    del second["mwes"][0]["listed"], second["mwes"][0]["meaning"]
    assert second["mwes"] == [
        {
            "words": [1, 5],
            "spans": [[10, 14], [30, 32]],
            "text": "gave up",
            "lemma": "give up",
            "category": "VPC.full",
            "seen": True,
        }
    ]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["tag", "--text", "a"], 2, "--lang or --model"),
        (["tag", "--lang", "en", "--to", "pdf"], 2, "unknown output format"),
        (["tag", "--lang", "ka"], 1, "no ready model"),
        (["tag", "--lang", "en", "absent.txt"], 1, "absent.txt: No such file"),
        (
            ["convert", "bad.cupt", "-o", "out.jsonl"],
            1,
            "bad.cupt:3: 10 columns, header declares 11",
        ),
        (["validate", "bad.cupt"], 1, "bad.cupt:3"),
        (["train", "bad.cupt", "--out", "m", "--epochs", "1"], 2, "fast has no setting 'epochs'"),
        (["reproduce", "avram", "--data", "."], 1, "no data for avram"),
    ],
)
def test_errors_are_one_line_and_lose_nothing(run, tmp_path, arguments, status, message):
    (tmp_path / "bad.cupt").write_text(cupt("a b").replace("2\t", "2 "))
    files.write_text(["earlier"], tmp_path / "out.jsonl")
    done = run(*arguments, status=status)
    assert message in done.stderr and done.stderr.count("\n") == 1
    assert (tmp_path / "out.jsonl").read_text() == "earlier" and not list(tmp_path.glob(".*.part"))


def test_a_piped_corpus_is_not_taken_for_text(run):
    assert "--from" in run("tag", "--lang=en", input=cupt("a b"), status=1).stderr
    assert run("convert", "--from=cupt", input=cupt("a b")).stdout == cupt("a b")


def test_output_may_name_the_input(run, tmp_path, toy_model):
    (tmp_path / "a.cupt").write_text(cupt("we gave the job up ."))
    run("tag", "a.cupt", "--model", toy_model, "-o", "a.cupt")
    assert (tmp_path / "a.cupt").read_text() == cupt("we gave/1:VPC.full the job up/1 .")


@pytest.mark.parametrize("command", [["tag", "--to", "cupt"], ["extract"]])
def test_jobs_change_nothing(run, toy_model, command):
    one, two = (run(*command, "--model", toy_model, "--jobs", n, input=LONG_TEXT) for n in (1, 2))
    assert one.stdout == two.stdout != "" and one.stderr == two.stderr == ""


def test_shards_are_resumed_and_a_bad_one_stops_no_other(run, tmp_path, toy_model):
    (tmp_path / "in/sub").mkdir(parents=True)
    for name, content in {
        "a.txt": b"We gave the job up.",
        "sub/a.txt": b"No.",
        "b.txt": b"\xe9",
    }.items():
        (tmp_path / "in" / name).write_bytes(content)
    command = ["tag", "in", "--model", toy_model, "-o", "out"]
    done = run(*command, "--jobs", 2, status=1)
    assert "b.txt:1: not utf-8" in done.stderr and "2 written, 0 skipped, 1 failed" in done.stderr
    assert (
        "give up" in (tmp_path / "out/a.jsonl").read_text()
        and not (tmp_path / "out/b.jsonl").exists()
    )
    (tmp_path / "in/b.txt").write_text("Mended.")
    (tmp_path / "in/a.txt").write_text("Changed.")
    (draft := tmp_path / "out/..a.jsonl.done.0123abcd.part").touch()
    assert "2 written, 1 skipped" in run(*command).stderr and not draft.exists()
    assert "3 written" in run("convert", "in", "-o", ".").stderr
    assert "3 written, 0 skipped" in run(*command, "--min-score", 0.9).stderr


def test_an_unforeseen_error_in_one_shard_stops_no_other(tmp_path):
    class Greedy(tasks.Tagging):
        def work(self, sentences):
            if sentences[0].text == "Huge":
                raise MemoryError
            return super().work(sentences)

    for name, text in {"a.txt": "Huge", "b.txt": "Small"}.items():
        (tmp_path / name).write_text(text)
    bad, good = shards.run_shards(Greedy(None, "jsonl"), [str(tmp_path)], tmp_path / "out")
    assert "a.txt: MemoryError" in bad.error and (good.error, good.words) == (None, 1)


def test_a_folder_needs_one_language_of_a_model(run, tmp_path):
    corpora = dict.fromkeys(["ga", "hi"], toy_corpus(10))
    phraseme.train(corpora, tmp_path / "model", trees=5, folds=2)
    (tmp_path / "a.txt").write_text("We gave up.")
    done = run("tag", "a.txt", "--model=model", "-o", "out/", status=2)
    assert "choose one of ga, hi" in done.stderr and not (tmp_path / "out").exists()


def test_a_windows_folder_with_a_lexicon_in_another_encoding(run, tmp_path):
    (tmp_path / "books").mkdir()
    (tmp_path / "books/Thumbs.db").write_bytes(b"\0\x81")
    (tmp_path / "books/A.TXT").write_bytes("It’s the café effect.\r\n".encode("cp1252"))
    (tmp_path / "list.csv").write_text("café effect;NID\r\n", "utf-8-sig")
    command = "extract", "books", "--lang=en", "--lexicon=list.csv", "--encoding=cp1252"
    assert "café effect\tNID\t1" in run(*command).stdout
    (tmp_path / "list.csv").write_text("café effect;NID\r\n", "cp1252")
    message = "list.csv:1: not utf-8 text; name its encoding with --lexicon-encoding"
    assert message in run(*command, status=1).stderr
    assert "café effect\tNID\t1" in run(*command, "--lexicon-encoding=cp1252").stdout


def test_tagging_imports_no_extra():
    code = "from phraseme.cli import main\ntry: main()\nfinally: import sys; print(*sys.modules)"
    command = [sys.executable, "-c", code, "tag", "--lang=en", "--text=Hello."]
    modules = set(subprocess.check_output(command, text=True).split())
    assert not modules & {
        "torch",
        "transformers",
        "spacy",
        "fastapi",
        "uvicorn",
        "distributed",
        "dask",
        *("defusedxml", "openpyxl", "pandas", "polars", "pyarrow", "pypdfium2", "pyromark"),
    }


def test_a_missing_extra_prints_the_install_command():
    code = "import sys; sys.modules['torch'] = None; from phraseme.cli import main; main()"
    command = [sys.executable, "-c", code, "train", "a.cupt", "--out=m", "--system=mumuls"]
    assert (
        'pip install ".[neural]"' in subprocess.run(command, capture_output=True, text=True).stderr
    )


def test_models(run):
    assert "German" in run("models").stdout
    assert "Agata Savary" in run("models", "Polish").stdout


def test_reproduce_runs_what_there_is_data_for_and_only_once(run, tmp_path):
    (folder := tmp_path / "data/parseme-1.2/GA").mkdir(parents=True)
    for seed, part in enumerate(["train", "test"]):
        phraseme.write(toy_corpus(60, seed), folder / f"{part}.cupt")
    first, again = (run("reproduce", "fast", "--data", "data") for _ in range(2))
    assert "running" in first.stderr and again.stderr == ""
    assert first.stdout == again.stdout and "43.7" in first.stdout
    paper = run("reproduce", "avram", "--data", "data", "--report-only").stdout
    assert "– (27.45)" in paper and "Not run: DE, EL" in paper
    assert "discontinuous" in run("reproduce", "accurate", "--data=data", "--report-only").stdout


def test_reproduce_lends_lemmas_to_a_training_file_that_has_none(tmp_path):
    phraseme.write(toy_corpus(60), train := tmp_path / "train.parsemetsv")
    phraseme.write(toy_corpus(20, 1), test := tmp_path / "test.cupt")
    seen = Benchmark("parseme-1.2", "und", train, None, test).seen()
    assert phraseme.evaluate(test, test, train).subsets["seen"].gold == 0
    assert phraseme.evaluate(test, test, seen).subsets["unseen"].gold == 0


@posix
def test_a_closed_pipe_ends_cleanly(toy_model, tmp_path):
    (tmp_path / "a.txt").write_text(LONG_TEXT)
    command = [*COMMAND, "tag", tmp_path / "a.txt", "--model", toy_model, "--jobs=2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@posix
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_stopped_run_leaves_the_earlier_output(tmp_path, name):
    files.write_text(["earlier"], out := tmp_path / "out.jsonl")
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    # A shell's background job inherits a deaf ear for Ctrl-C.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen([*COMMAND, "convert", "-o", out], preexec_fn=listen, **pipes) as process:
        process.stdin.write(LONG_TEXT.encode())
        while not list(tmp_path.glob(".*.part")) and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(getattr(signal, name))
        assert process.wait(30) != 0 and b"Traceback" not in process.stderr.read()
    assert out.read_text() == "earlier" and (
        name == "SIGKILL" or not list(tmp_path.glob(".*.part"))
    )


@posix
def test_a_full_disk_leaves_the_earlier_output(run, tmp_path):
    import resource

    files.write_text(["earlier"], tmp_path / "out.jsonl")
    limit = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))}
    run("convert", "-o", "out.jsonl", input=LONG_TEXT, status=1, **limit)
    assert [p.read_text() for p in tmp_path.iterdir() if p.suffix != ".done"] == ["earlier"]


@posix
def test_a_full_disk_in_neural_training_leaves_the_earlier_model(run, tmp_path, toy):
    import resource

    pytest.importorskip("torch")
    toy.save(tmp_path / "model")
    phraseme.write(toy_corpus(20), tmp_path / "a.cupt")
    limit = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))}
    done = run("train", "a.cupt", "--system=mumuls", "--out=model", status=1, **limit)
    assert "File too large" in done.stderr
    assert phraseme.load(tmp_path / "model").card.system == "fast"


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory")
@pytest.mark.parametrize(
    ("words", "message"), [(3_000_000, "2,000,000 characters"), (300_000, "200,000 words")]
)
def test_input_past_a_limit_is_refused_under_a_memory_cap(run, words, message):
    import resource

    limit = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_DATA, (10**9, 10**9))}
    done = run("tag", "--lang=en", "--lines", input="a " * words, status=1, timeout=120, **limit)
    assert f"<stdin>:1: a sentence of more than {message}" in done.stderr


@posix
@pytest.mark.parametrize(("to", "highlighted"), [([], True), (["--to=cupt"], False)])
def test_a_terminal_gets_highlights_but_not_the_texts_escapes(toy_model, to, highlighted):
    main, other = os.openpty()
    command = [*COMMAND, "tag", "--model", toy_model, "--text", "We gave the job up. \x1b[2J", *to]
    subprocess.run(command, stdout=other, check=True, env=os.environ | {"NO_COLOR": ""})
    shown = os.read(main, 10_000)
    assert (b"\x1b[1;4;36mgave" in shown) == highlighted and b"\x1b[2J" not in shown
