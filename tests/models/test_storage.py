import json
import shutil
from pathlib import Path

import pytest
from samples import marks, toy_corpus

import phraseme
from phraseme import ModelError

SAVED = Path(__file__).parents[1] / "saved_models"


@pytest.fixture
def copy(toy_model, tmp_path):
    return shutil.copytree(toy_model, tmp_path / "copy")


def edit_card(folder, **changes):
    card = json.loads((folder / "model.json").read_text())
    (folder / "model.json").write_text(json.dumps(card | changes))


@pytest.mark.parametrize("name", ["fast-1", "fast-2", "mumuls-1", "bert-1", "accurate-1"])
def test_models_saved_in_each_format_still_open(name):
    """Never regenerate these. A new format version adds its own, and a migration for the old."""
    if not name.startswith("fast"):
        pytest.importorskip("transformers")
    expected = json.loads((SAVED / f"{name}.json").read_text())
    tagged = phraseme.load(SAVED / name).tag(toy_corpus(12, seed=5))
    found = [[list(m.words), m.category, m.lemma, m.score] for s in tagged for m in s.mwes]
    assert found == [[*mwe[:3], pytest.approx(mwe[3], abs=2e-3)] for mwe in expected]


def test_weights_are_as_readable_as_a_models_other_files(tmp_path):
    pytest.importorskip("transformers")
    phraseme.load(SAVED / "mumuls-1").save(tmp_path)
    assert len({path.stat().st_mode for path in tmp_path.iterdir()}) == 1


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda m: (m / "en.npz").write_bytes(b"junk"), "en.npz is missing or has been changed"),
        (lambda m: (m / "en.json.gz").unlink(), "en.json.gz is missing"),
        (lambda m: (m / "model.json").write_text("[1"), "model.json cannot be read"),
        (lambda m: (m / "model.json").unlink(), "not a model folder"),
        (lambda m: edit_card(m, data=[{}]), "bad data"),
        (lambda m: edit_card(m, data=[{"name": "a", "words": "many"}]), "bad data"),
        (lambda m: edit_card(m, scores={"en": {}}), "bad scores"),
        (lambda m: edit_card(m, categories=["VID"]), "model.json cannot be read"),
        (lambda m: edit_card(m, version=99), "newer phraseme"),
        (lambda m: edit_card(m, system="os"), "unknown system"),
        (lambda m: edit_card(m, languages=["../en"]), "bad language codes"),
        (lambda m: edit_card(m, files={"../outside": ""}), "leads outside"),
    ],
)
def test_a_damaged_model_gets_a_clear_message(copy, damage, message):
    damage(copy)
    with pytest.raises(ModelError, match=message):
        phraseme.load(copy)


def test_saving_replaces_a_model_and_nothing_else(toy, copy, tmp_path):
    toy.save(copy)
    (copy / "notes.txt").write_text("mine")
    with pytest.raises(ModelError, match=r"notes\.txt in it would be lost"):
        toy.save(copy)
    with pytest.raises(ModelError, match="is not a model"):
        phraseme.train(toy_corpus(5), tmp_path)
    assert (copy / "notes.txt").read_text() == "mine"


def test_a_failed_save_leaves_the_earlier_model(toy, copy, tmp_path, monkeypatch):
    def full(*args, **kwargs):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("phraseme.files.write_text", full)
    with pytest.raises(OSError, match="No space"):
        toy.save(copy)
    assert [path.name for path in tmp_path.iterdir()] == ["copy"]
    assert marks(phraseme.load(copy).tag("We gave the job up.")[0]) == [((1, 4), "VPC.full")]


def test_the_fingerprint_follows_the_model_and_the_options(toy, copy, tmp_path):
    assert phraseme.load(copy).fingerprint() == toy.fingerprint()
    trained = phraseme.train(toy_corpus(5), tmp_path / "other", lang="en")
    assert trained.fingerprint() == phraseme.load(tmp_path / "other").fingerprint()
    others = trained, toy.using(only="VID"), toy.using(without="VID"), toy.using(lexicon=["a b"])
    assert len({tagger.fingerprint() for tagger in (toy, *others)}) == 5


def test_a_model_saved_for_tagging_only_is_smaller_and_tags_the_same(tmp_path, monkeypatch):
    pytest.importorskip("transformers")
    whole, sentences = phraseme.load(SAVED / "accurate-1"), toy_corpus(12)
    whole.save(tmp_path, tagging_only=True)
    assert not list(tmp_path.rglob("*.safetensors"))
    assert phraseme.load(tmp_path).tag(sentences) == whole.tag(sentences)
    with pytest.raises(phraseme.PhrasemeError, match="saved for tagging only"):
        phraseme.train(sentences, lang="en", system="accurate", encoder=str(tmp_path))
