import shutil
from pathlib import Path

import pytest

import phraseme
from phraseme import ModelError, UsageError, models


@pytest.fixture
def package(tmp_path, monkeypatch):
    """An installed package with a `mumuls` model for English."""
    shutil.copytree(Path(__file__).parents[1] / "saved_models/mumuls-1", tmp_path / "more/any")
    (about := tmp_path / "more-1.dist-info").mkdir()
    (about / "METADATA").write_text("Name: more\nVersion: 1\n")
    (about / "entry_points.txt").write_text("[phraseme.models]\nmore = more\n")
    monkeypatch.syspath_prepend(tmp_path)
    return tmp_path / "more"


def test_a_package_announces_models_by_language_and_system(package, english):
    assert models.folder_of("English", "mumuls") == package / "any"
    assert models.folder_of("en") == models.installed()["en"] != package / "any"
    pytest.importorskip("transformers")
    other = english.using(only="VID").using(system="mumuls")
    assert (other.card.system, other.options.only) == ("mumuls", ("VID",))
    assert other.card == phraseme.load("en", system="mumuls").card


def test_a_system_that_is_not_there_is_named(toy, toy_model):
    with pytest.raises(ModelError, match="no ready `bert` model for 'en' is installed, only"):
        phraseme.load("en", system="bert")
    with pytest.raises(UsageError, match="unknown system 'best'"):
        phraseme.load("en", system="best")
    with pytest.raises(UsageError, match="is `fast`, not `accurate`"):
        phraseme.load(toy_model, system="accurate")
    with pytest.raises(UsageError, match="is `fast`, not `accurate`"):
        toy.using(system="accurate")
