import pytest
from samples import toy_corpus

import phraseme
from phraseme.reproduce import reproduce, suites
from phraseme.reproduce.data import sample


@pytest.fixture
def release(tmp_path):
    names = ["1.2/GA/train", "1.2/GA/test", "1.2/HI/train", "1.2/HI/test", "1.1/FR/dev"]
    for seed, name in enumerate([*names, "1.1/EN/train", "1.1/EN/dev", "1.1/PL/test"]):
        (path := tmp_path / f"parseme-{name}.cupt").parent.mkdir(parents=True, exist_ok=True)
        phraseme.write(toy_corpus(12, seed), path)
    return tmp_path


def test_a_sample_keeps_to_its_size_and_takes_sentences_with_an_mwe_first(tmp_path):
    phraseme.write(toy_corpus(100), path := tmp_path / "a.cupt")
    drawn = sample(path, 80, seed=0)
    assert 60 < sum(len(s.forms) for s in drawn) <= 80 and all(s.mwes for s in drawn)
    assert [s.forms for s in drawn] == [s.forms for s in sample(path, 80, seed=0)]
    assert len(sample(path, 10**6, seed=0)) == 100


def test_no_test_file_is_added(release):
    _, run = suites.plan("avram-transfer", release)
    assert {code: path.name for code, path in run.added.items()} == {
        "en": "train.cupt",
        "fr": "dev.cupt",
    }
    assert list(suites.plan("avram-transfer", release, ["fr"])[1].added) == ["fr"]


@pytest.mark.filterwarnings("ignore:the model finds next to nothing")
def test_the_runs_with_and_without_other_languages_are_compared(release, encoder, monkeypatch):
    small = {"encoder": encoder, "epochs": 1, "adversarial": True}
    monkeypatch.setitem(suites.MULTILINGUAL, suites.TRANSFER_FORM, small)
    options = {"data": release, "work": release / "runs", "batch_size": 8}
    scores, differences = reproduce("avram-transfer", words=40, **options)
    assert [row[0] for row in scores.rows[:2]] == ["GA, 2 languages", "GA, 4 languages"]
    assert differences.rows[1][0] == "HI 2 languages to 4 languages"
    other, _ = reproduce("avram-transfer", words=50, run=False, **options)
    assert [row[1].startswith("–") for row in other.rows[:2]] == [False, True]
    with pytest.raises(phraseme.UsageError, match="avram-transfer"):
        reproduce("avram", words=40, **options)
