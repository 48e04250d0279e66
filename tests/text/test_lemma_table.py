import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from simplemma.strategies.dictionaries import DefaultDictionaryFactory

from phraseme.text.lemma_table import LemmaTable, OneDictionary, packed

SMALL = "ms"


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return tmp_path / "phraseme"


@pytest.fixture(scope="module")
def expected():
    return dict(DefaultDictionaryFactory().get_dictionary(SMALL))


def answers(forms):
    dictionary = OneDictionary(SMALL).get_dictionary(SMALL)
    return {form: dictionary.get(form) for form in forms}


@given(st.dictionaries(st.text(max_size=4), st.text(max_size=4)), st.text(max_size=4))
def test_a_table_answers_as_a_dict_does(lemmas, other):
    records = [(0, form.encode(), lemma.encode()) for form, lemma in lemmas.items()]
    table = LemmaTable(b"".join(packed(records)))
    for form in [*lemmas, other]:
        assert table.get(form) == lemmas.get(form)


def test_the_table_is_built_once_and_has_simplemmas_lemmas(cache, expected):
    assert answers(expected) == expected
    (path,) = cache.iterdir()
    built = path.stat().st_ino
    assert answers([*expected, "qqq"]) == expected | {"qqq": None}
    assert path.stat().st_ino == built


@pytest.mark.parametrize(
    "damage",
    [lambda b: b"", lambda b: b[:5], lambda b: b[:-9], lambda b: b[:-3] + b"\0\0" + b[-1:]],
    ids=["empty", "no header", "cut short", "changed"],
)
def test_a_damaged_table_is_built_again(cache, expected, damage):
    answers([])
    (path,) = cache.iterdir()
    whole = path.read_bytes()
    path.write_bytes(damage(whole))
    assert answers(expected) == expected
    assert path.read_bytes() == whole


def test_lemmas_need_no_cache_folder(cache, expected, monkeypatch):
    some = dict(list(expected.items())[::50])
    cache.write_text("a file in the folder's place")
    assert answers(some) == some

    def no_home():
        raise RuntimeError("Could not determine home directory.")

    monkeypatch.delenv("XDG_CACHE_HOME")
    monkeypatch.setattr(Path, "home", no_home)
    assert answers(some) == some


def test_first_runs_may_overlap(cache):
    code = "from phraseme.text.lemmas import lemmatizer; print(lemmatizer('en')('mice'))"
    runs = [subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) for _ in "abc"]
    assert [run.communicate()[0].strip() for run in runs] == [b"mouse"] * 3
    assert [path.suffix for path in cache.iterdir()] == [".lemmas"]
