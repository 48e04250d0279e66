"""Nothing is lost, nothing is counted twice, and nothing hangs."""

import gzip
import json
import os
import select
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest
from samples import cupt, toy_corpus

import phraseme
from phraseme.parallel import folders

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs links, signals and /proc")
COMMAND = [sys.executable, "-m", "phraseme"]
JOB = "we gave the job up ."
GOLD = cupt("we/1:VID gave the job/1 up .")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("extract gold.cupt -o link.tsv", "is an input"),
        ("tag gold.cupt --lang en -o gold.cupt", "is an input"),
        ("convert gold.cupt --to parsemetsv -o gold.cupt", "is an input"),
        ("tag s.txt --lang en -o s.txt", "is an input"),
        ("extract s.txt --lang en --lexicon my.csv -o my.csv", "is an input"),
        ("convert s.txt -o gold.cupt", "not written by phraseme"),
        ("convert s.txt --to csv -o loop", "symbolic links"),
        ("convert my.csv --from text --to cupt -o d/", "not written by phraseme"),
    ],
)
def test_what_cannot_be_made_again_is_not_replaced(run, tmp_path, command, message):
    (tmp_path / "d").mkdir()
    given = {"gold.cupt": GOLD, "s.txt": JOB, "my.csv": "touch grass\n", "d/my.cupt": GOLD}
    for name, text in given.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "link.tsv").symlink_to("gold.cupt")
    (tmp_path / "loop").symlink_to("loop")
    assert message in run(*command.split(), status=1).stderr
    assert {name: (tmp_path / name).read_text() for name in given} == given


def test_a_rerun_replaces_its_own_output_but_no_correction(run, tmp_path):
    (tmp_path / "s.txt").write_text(JOB)
    for output, path in ("a.cupt", tmp_path / "a.cupt"), ("d/", tmp_path / "d/s.cupt"):
        command = "convert", "s.txt", "--to=cupt", "-o", output
        run(*command)
        run(*command, "--lines")
        path.write_text(GOLD)
        assert "changed since" in run(*command, status=1).stderr
        run(*command, "--force")
        assert path.read_text() != GOLD


def test_the_library_guards_its_outputs(toy, tmp_path):
    (gold := tmp_path / "gold.cupt").write_text(GOLD)
    for tagger in toy, toy.using(min_score=1):
        with pytest.raises(phraseme.OutputError, match="is an input"):
            phraseme.write(tagger.tag_file(gold), gold)
    phraseme.write(phraseme.read(gold), gold)
    with pytest.raises(phraseme.OutputError, match="cannot be made again"):
        phraseme.write(toy.tag(JOB), gold)
    assert gold.read_text() == GOLD
    (blind := tmp_path / "blind.cupt").write_text(cupt(JOB))
    for _ in range(2):
        phraseme.write(toy.tag_file(blind), blind)
    assert "1:VPC.full" in blind.read_text()


def test_devices_and_pipes(tmp_path):
    script = f"""set -e; p="{" ".join(COMMAND)} convert --to text"
        echo Two. > s.txt; echo One. > log
        $p s.txt -o /dev/stdout >> log; $p <(cat s.txt) -o out/; cat out/* >> log
        if $p log >> log; then exit 1; fi; $p <&- || true; $p s.txt >&- || true"""
    done = subprocess.run(["bash", "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert (tmp_path / "log").read_text() == "One.\nTwo.\nTwo.\n" and done.returncode == 0
    assert "input is closed" in done.stderr and "output is closed" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-o", "a.json"], "does not write .json"),
        (["-o", "a.pdf"], "does not write .pdf"),
        (["-o", "a.xlsx.gz"], "compressed already"),
        (["-o", "a.srt"], "only as a copy of one srt input"),
        (["--cluster", "tcp://127.0.0.1:1", "-o", "one.jsonl"], "-o FOLDER"),
    ],
)
def test_an_output_that_we_cannot_write_is_refused(run, tmp_path, arguments, message):
    (tmp_path / "s.txt").write_text(JOB)
    assert message in run("tag", "s.txt", "--lang=en", *arguments, status=2).stderr
    assert len(list(tmp_path.iterdir())) == 1


def test_a_folder_gives_each_text_once_and_hides_no_error(run, tmp_path):
    (d := tmp_path / "d").mkdir()
    (d / "b.txt").write_text(JOB)
    for name, target in {"loop": ".", "up": "../d", "a.txt": "b.txt"}.items():
        (d / name).symlink_to(target)
    run("convert", "d", "-o", "d/tagged/")
    with pytest.warns(UserWarning, match="skipped 1"):
        assert folders.expand([str(d), f"{d}/**/*.txt"]) == [(d / "b.txt", Path("b.txt"))]
    assert len(folders.expand([str(d / "tagged")])) == 1
    (d / "gone.txt").symlink_to("nowhere")
    # The skipped file above is warned of here too, which is no fault.
    done = run("convert", "d", status=1, env={"PYTHONWARNINGS": "error,default::UserWarning"})
    assert "gone.txt: No such file" in done.stderr


def test_each_sentence_of_several_files_names_its_own(run, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.txt").write_text(f"One.\n\n{name.upper()}.")
    last = json.loads(run("convert", "a.txt", "b.txt").stdout.splitlines()[-1])
    assert last["place"] == {"file": "b.txt", "line": 3}
    assert "# place = b.txt, line 3" in run("convert", "a.txt", "b.txt", "--to=cupt").stdout


@pytest.mark.parametrize(
    ("option", "piece"),
    [("--lines", "Go.\n"), ("--from=jsonl", '{"text":"Go."}\n'), ("--jobs=2", "Go.\n\n")],
)
def test_standard_input_streams(toy_model, option, piece):
    command = [*COMMAND, "tag", "--model", toy_model, option]
    with subprocess.Popen(command, 0, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for _ in range(2):
            process.stdin.write(piece.encode())
            assert select.select([process.stdout], [], [], 60)[0]
            assert json.loads(process.stdout.readline())["text"] == "Go."


@pytest.mark.parametrize(("unit", "count"), [(".", 19_000_000), (".!", 900_000)])
def test_a_small_archive_with_a_huge_sentence_is_refused(run, tmp_path, unit, count):
    import resource

    line = json.dumps({"text": unit * count}).encode()
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(line, 1))
    cap = partial(resource.setrlimit, resource.RLIMIT_DATA, (10**9, 10**9))
    done = run("convert", "a.jsonl.gz", status=1, preexec_fn=cap)
    assert "a.jsonl.gz:1: a sentence of more than" in done.stderr


@pytest.mark.parametrize("victim", ["parent", "worker"])
def test_stopping_one_process_stops_all_the_shards(tmp_path, toy_model, victim):
    (tmp_path / "in").mkdir()
    text = " ".join(sentence.text.capitalize() for sentence in toy_corpus(3000)) * 200
    for name in "abc":
        (tmp_path / f"in/{name}.txt").write_text(text)
    command = [*COMMAND, "tag", "in", "--model", toy_model, "--jobs=2", "-o", "out/"]
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, cwd=tmp_path, preexec_fn=listen, stderr=subprocess.PIPE) as main:
        while not (drafts := list(tmp_path.glob("out/.*.part"))) and main.poll() is None:
            time.sleep(0.02)
        if victim == "parent":
            main.send_signal(signal.SIGINT)
        else:
            os.kill(_writer_of(drafts[0], main.pid), signal.SIGTERM)
        assert main.wait(60) != 0 and b"Traceback" not in main.stderr.read()
    assert not list((tmp_path / "out").iterdir())


def _writer_of(draft, parent):
    psutil = pytest.importorskip("psutil")
    workers = psutil.Process(parent).children(recursive=True)
    return next(w.pid for w in workers if str(draft) in [f.path for f in w.open_files()])


def test_kinds_are_chosen_in_tagging_and_in_a_corpus(run, tmp_path):
    text = "--text=She gave up. They took a look."
    kept = run("tag", "--lang=en", text, "--only=verbal", "--without=VPC", "--to=tokens").stdout
    assert kept.startswith("She gave up .\nThey took_")
    (tmp_path / "a.cupt").write_text(cupt("a/1:VID b/1 c/2:NID d/2"))
    assert "\tVID" not in (listed := run("extract", "a.cupt", "--without=verbal").stdout)
    assert "c d\tNID" in listed
