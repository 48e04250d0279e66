import json
import pickle
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from samples import cupt, marks, parse

import phraseme
from phraseme import ModelError, UsageError, models
from phraseme.models import add_ons, storage
from phraseme.systems.accurate.join import Join

TEXT = "Er gab den Löffel ab. We gave the job up."
CREDIT = {"name": "toy sentences", "authors": "Nobody", "licence": "CC0"}
LANGUAGES = ["de", "it", "pt"]


@pytest.fixture(scope="module")
def parts():
    pytest.importorskip("onnxruntime")
    toy = phraseme.load(Path(__file__).parents[1] / "saved_models/accurate-1")
    scores = {c: {"method": c, "precision": 1, "recall": 1, "f": 1} for c in LANGUAGES}
    card = replace(
        toy.card, languages=LANGUAGES, data=[CREDIT], scores=scores, licence="CC BY-SA 4.0"
    )
    join = Join((0.5, 0.5, 0.13, 0.05, 0.65, 0.6), 1.0, 0.2)
    return card, toy.model.system.links, dict.fromkeys(LANGUAGES, join)


@pytest.fixture(scope="module")
def add_on(parts, tmp_path_factory):
    """In a package, whose name comes before that of any real one."""
    home = tmp_path_factory.mktemp("packages")
    (about := home / "added-1.dist-info").mkdir()
    (about / "METADATA").write_text("Name: added\nVersion: 1\n")
    (about / "entry_points.txt").write_text("[phraseme.models]\nadded = added\n")
    (home / "added").mkdir()
    add_ons.save(*parts, home / "added/multilingual")
    return home / "added/multilingual"


@pytest.fixture
def installed(add_on, monkeypatch):
    monkeypatch.syspath_prepend(add_on.parents[1])
    monkeypatch.setenv("PYTHONPATH", str(add_on.parents[1]), prepend=":")


@pytest.fixture(scope="module")
def german(add_on):
    return phraseme.load(add_on, lang="German")


def test_it_holds_only_a_card_joins_and_links_for_tagging(add_on):
    assert {path.name for path in add_on.iterdir()} == {"model.json", "joins.json", "links"}
    assert not list(add_on.rglob("*.safetensors"))


def test_a_language_is_the_fast_model_with_the_links_added(german):
    base, card = storage.read_card(models.folder_of("de")), german.card
    found = [mwe for sentence in german.tag(TEXT) for mwe in sentence.mwes]
    assert found[0].lemma == "den Löffel abgeben" and found[0].meaning
    assert (1, 4) in [mwe.words for mwe in found]
    assert (card.system, card.languages, list(card.scores)) == ("accurate", ["de"], ["de"])
    assert card.data == [*base.data, CREDIT]
    assert (card.licence, card.entries) == (base.licence, base.entries)


def test_languages_share_their_links_and_portuguese_stays_commercial(installed, german):
    portuguese = phraseme.load("pt", system="accurate")
    assert portuguese.model.system.links is german.model.system.links
    assert "NC" not in portuguese.card.licence
    assert portuguese.fingerprint() != german.fingerprint()


@pytest.mark.parametrize(("language", "text"), [("de", TEXT), ("it", "Ha tirato le cuoia.")])
def test_a_saved_or_pickled_one_needs_no_package(add_on, language, text, tmp_path):
    tagger = phraseme.load(shutil.copytree(add_on, tmp_path / "copy"), lang=language)
    shutil.rmtree(tmp_path / "copy")
    copied = pickle.loads(pickle.dumps(tagger))
    assert copied.tag(text) == tagger.tag(text) and any(map(marks, tagger.tag(text)))
    assert replace(copied.card, files={}) == replace(tagger.card, files={})


def test_the_fingerprint_follows_the_joins(parts, german, add_on, tmp_path):
    card, links, joins = parts
    add_ons.save(card, links, joins | {"de": replace(joins["de"], threshold=0.9)}, tmp_path)
    assert phraseme.load(tmp_path, lang="German").fingerprint() != german.fingerprint()
    assert phraseme.load(add_on, lang="German").fingerprint() == german.fingerprint()


def test_a_tagger_changes_system_both_ways(installed):
    fast = phraseme.load("it", only="VID")
    accurate = fast.using(system="accurate")
    assert (accurate.card.system, accurate.options.only) == ("accurate", ("VID",))
    assert accurate.using(system="fast").card == fast.card


def test_a_dictionary_with_links_gains_trees_from_corrections(installed, tmp_path):
    texts = "vede la valvola/1:NID flussica/1", "vede la casa", "ha una valvola/1:NID flussica/1"
    corrected = [f"{who} {text} ." for who in ("lui", "lei", "Ada", "Ugo") for text in texts]
    phraseme.train(parse(cupt(*corrected)), tmp_path, base="it", system="accurate")
    tagger = phraseme.load(tmp_path)
    (mwe,) = tagger.tag("Eva vede la valvola flussica.")[0].mwes
    assert (tagger.card.system, mwe.words, mwe.seen) == ("accurate", (3, 4), True)


def test_the_commands_use_it(installed, german, run, tmp_path):
    (tmp_path / "a.txt").write_text(TEXT, "utf-8")
    lines = run("tag", "a.txt", "--lang=de", "--system=accurate", "--to=jsonl", "--jobs=2").stdout
    found = [mwe["lemma"] for line in lines.splitlines() for mwe in json.loads(line)["mwes"]]
    assert found == [mwe.lemma for sentence in german.tag(TEXT) for mwe in sentence.mwes]
    rows = [line.split()[:3] for line in run("models").stdout.splitlines()]
    assert ["de", "German", "fast"] in rows and ["de", "German", "accurate"] in rows
    assert "toy sentences" in run("models", "German", "--system=accurate").stdout


def test_the_server_gets_a_tagger_for_each_language(installed, monkeypatch):
    pytest.importorskip("fastapi")
    from phraseme.cli import serve

    served = {}
    monkeypatch.setattr("phraseme.integrations.server.serve", lambda t, *_: served.update(t))
    serve.command(lang=["it", "pt"], system="accurate")
    assert [repr(t) for t in served.values()] == ["<Tagger accurate it>", "<Tagger accurate pt>"]


def test_spacy_uses_it(installed):
    spacy = pytest.importorskip("spacy")
    import phraseme.integrations.spacy  # noqa: F401

    nlp = spacy.blank("de")
    component = nlp.add_pipe("phraseme", config={"system": "accurate"})
    assert nlp(TEXT)._.mwes[0].lemma == "den Löffel abgeben"
    assert component.tagger.card.system == "accurate"


def test_without_the_package_the_message_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(models, "_others", tuple)
    with pytest.raises(ModelError, match=r"run: pip install \./packages/phraseme-models-accurate"):
        phraseme.load("de", system="accurate")
    with pytest.raises(ModelError, match="no ready `accurate` model for Czech; there are bg, ca"):
        phraseme.load("cs", system="accurate")


def test_a_language_that_it_lacks_is_named(add_on, monkeypatch):
    monkeypatch.setattr(models, "_others", lambda: [add_on.parent])
    with pytest.raises(ModelError, match="model for French; there are de, it, pt, or"):
        phraseme.load("fr", system="accurate")
    with pytest.raises(UsageError, match="knows de, it, pt, not 'fr'"):
        phraseme.load(add_on, lang="fr")
    with pytest.raises(UsageError, match="choose one of de, it, pt"):
        phraseme.load(add_on)


def test_a_damaged_one_is_refused(add_on, tmp_path):
    copy = shutil.copytree(add_on, tmp_path / "copy")
    (copy / "joins.json").write_text("{}")
    with pytest.raises(ModelError, match=r"joins\.json is missing or has been changed"):
        phraseme.load(copy, lang="de")


def test_each_language_needs_a_join_and_a_fast_model(parts, tmp_path):
    card, links, joins = parts
    with pytest.raises(UsageError, match="must both have 'it'"):
        add_ons.save(card, links, {"de": joins["de"]}, tmp_path)
    with pytest.raises(ModelError, match="no `fast` model of its own for 'cs'"):
        add_ons.save(replace(card, languages=["cs"]), links, {"cs": joins["de"]}, tmp_path)


def test_a_fast_model_loads_without_any_of_this():
    program = "import phraseme, sys; phraseme.load('ga'); print(*sys.modules)"
    assert "accurate" not in subprocess.check_output([sys.executable, "-c", program], text=True)
