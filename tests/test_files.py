import os

import pytest

from phraseme import OutputError, files


def test_our_own_output_may_be_replaced_until_somebody_corrects_it(tmp_path):
    path = tmp_path / "list.csv"
    files.guard_output(path)
    files.write_text(["give up\n"], path)
    files.guard_output(path)
    path.write_text("give in\n")
    with pytest.raises(OutputError, match="changed since"):
        files.guard_output(path)
    files.guard_output(path, force=True)


def test_a_receipt_needs_no_extended_attributes(tmp_path, monkeypatch):
    def refuse(*args):
        raise OSError

    monkeypatch.setattr(os, "setxattr", refuse, raising=False)
    files.write_text(["a"], path := tmp_path / ("語" * 83))
    assert files.receipt_of(path).digest == files.digest(path)


def test_an_input_is_refused_under_any_name(tmp_path):
    files.write_text(["a"], path := tmp_path / "a.txt")
    (tmp_path / "soft").symlink_to(path)
    (tmp_path / "hard").hardlink_to(path)
    for name in ("a.txt", "soft", "hard", f"../{tmp_path.name}/a.txt", "."):
        with pytest.raises(OutputError, match="an input"):
            files.guard_output(tmp_path / name, reads=[None, path])
    with pytest.raises(OutputError, match="an input"):
        files.guard_output(path, reads=[tmp_path])


def test_a_read_only_file_is_refused(tmp_path):
    files.write_text(["a"], path := tmp_path / "a.txt")
    path.chmod(0o444)
    with pytest.raises(OutputError, match="read-only"):
        files.guard_output(path, lossless=True)


def test_only_the_drafts_of_dead_runs_are_removed(tmp_path):
    path = tmp_path / "a.txt"
    (tmp_path / ".a.txt.0123abcd.part").write_text("killed")
    with files.replacing(path) as slow:
        slow.write(b"slow")
        slow.flush()
        files.write_text(["quick"], path)
    assert path.read_text() == "slow"
    assert not list(tmp_path.glob(".*.part"))
