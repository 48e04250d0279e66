import os
import signal

import pytest
from samples import toy_corpus

from phraseme.formats import Source
from phraseme.parallel import pipeline, shards, tasks

distributed = pytest.importorskip("distributed")


def test_a_cluster_that_loses_a_worker_writes_what_one_process_does(toy, tmp_path, run, toy_model):
    (tmp_path / "in").mkdir()
    for seed in range(8):
        text = " ".join(sentence.text for sentence in toy_corpus(3000, seed))
        (tmp_path / f"in/{seed}.txt").write_text(text)
    task = tasks.Tagging(toy, "jsonl")
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with distributed.LocalCluster(**options) as cluster:
        address = cluster.scheduler_address
        outcomes = shards.run_shards(
            task, [str(tmp_path / "in")], tmp_path / "out", cluster=address
        )
        first = next(outcomes)
        os.kill(cluster.workers[0].pid, signal.SIGKILL)
        assert len(list((tmp_path / "out").glob("*.jsonl"))) < 8
        assert [outcome.error for outcome in (first, *outcomes)] == [None] * 8
        done = run("extract", "in/*.txt", "--model", toy_model, "--cluster", address, "-o", "lists")
        assert "8 written" in done.stderr
    for path in (tmp_path / "in").iterdir():
        pipeline.run(task, [Source(path)], tmp_path / "alone.jsonl")
        assert (tmp_path / f"out/{path.stem}.jsonl").read_bytes() == (
            tmp_path / "alone.jsonl"
        ).read_bytes()
    assert not list((tmp_path / "out").glob(".*.part"))
