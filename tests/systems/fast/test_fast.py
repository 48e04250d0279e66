import pickle
import random
import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import cupt, marks, parse, render, toy_corpus

import phraseme
from phraseme import Entry, InputError, Mwe, Sentence
from phraseme.systems.fast.score.counts import Counts, out_of_fold

QUICK = {"lang": "en", "trees": 40, "folds": 3}
WORDS = ["she", "gave", "up", "the", "made", "decision", "took", "walk", "overdid", ",", "Zork"]


def found(tagger, text):
    return [(m.lemma, m.category, m.text) for s in tagger.tag(text) for m in s.mwes]


def test_it_learns_gaps_single_words_and_categories_with_and_without_a_parse(toy):
    gold = toy_corpus(60, seed=1)
    for given_ in (gold, [Sentence.from_words(s.forms) for s in gold]):
        assert [marks(s) for s in toy.tag(given_)] == [marks(s) for s in gold]


def test_raw_text_gets_offsets_dictionary_forms_and_scores(toy):
    [_, sentence] = toy.tag("Hello.  They GAVE the new job up.")
    [mwe] = sentence.mwes
    assert (mwe.words, mwe.spans, mwe.lemma, mwe.seen) == (
        (1, 5),
        ((13, 17), (30, 32)),
        "give up",
        True,
    )
    assert 0.5 < mwe.score <= 1


@given(st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=12), min_size=1, max_size=5))
def test_results_do_not_depend_on_the_batch(toy, english, texts):
    sentences = [Sentence.from_words(words) for words in texts]
    for tagger in (toy.using(min_score=0.02), english):
        assert tagger.tag(sentences) == [tagger.tag([sentence])[0] for sentence in sentences]


@given(
    st.lists(
        st.sampled_from(["0", "1", "2", "3", "99", "-1", "_", "x", "²"]), min_size=6, max_size=6
    )
)
def test_cyclic_and_dangling_heads_do_no_harm(toy, heads):
    columns = {"lemma": "we give the job up .".split(), "upos": ["X"] * 6, "deprel": ["dep"] * 6}  # noqa: SIM905
    sentence = Sentence.from_words(["we", "gave", "the", "job", "up", "."], head=heads, **columns)
    assert toy.tag([sentence, sentence])[1] == toy.tag([sentence])[0]


def test_a_seed_gives_one_model_which_survives_saving_and_pickling(tmp_path):
    first, second = (phraseme.train(toy_corpus(80), tmp_path / name, **QUICK) for name in "ab")
    assert (tmp_path / "a/model.json").read_text() == (tmp_path / "b/model.json").read_text()
    test = toy_corpus(30, seed=2)
    for other in (second, phraseme.load(tmp_path / "a"), pickle.loads(pickle.dumps(first))):
        assert other.tag(test) == first.tag(test)


def test_cross_validation_does_not_see_the_answers():
    """Random labels on random words cannot be predicted, unless a fold's own counts leak in."""
    draw = random.Random(0)
    sentences = [
        Sentence.from_words(f"w{draw.randrange(300)}" for _ in range(10)).with_mwes(
            [Mwe(tuple(sorted(draw.sample(range(10), 2))), "VID")]
        )
        for _ in range(500)
    ]
    assert phraseme.train(sentences, **QUICK).card.scores["en"]["f"] < 0.06


@pytest.mark.parametrize("size", [1, 2, 5])
def test_a_tiny_corpus_still_finds_what_it_was_shown(size):
    tagger = phraseme.train(parse(cupt(*["we give/1:VPC.full it up/1"] * size)), lang="en")
    assert found(tagger, "He gave it up.") == [("give up", "VPC.full", "gave up")]


def test_overlapping_mwes_and_rejected_candidates():
    corpus = parse(
        cupt(*["took/1:LVC.full;2:LVC.full a walk/1 and a bath/2", "took/1:NotMWE a cake/1"] * 30)
    )
    tagger = phraseme.train(corpus, **QUICK)
    assert [m.text for s in tagger.tag(corpus[:2]) for m in s.mwes] == ["took walk", "took bath"]


def test_several_languages_and_raw_chinese():
    chinese = parse(cupt(*["我们 做出/1:LVC.full 了 决定/1 。", "他们 做出 了 蛋糕 。"] * 15))
    tagger = phraseme.train({"zh": chinese, "English": toy_corpus(40)}, trees=40, folds=3)
    assert [m.spans for m in tagger.using(lang="zh").tag("他们做出了决定。")[0].mwes] == [
        ((2, 4), (5, 7))
    ]
    with pytest.raises(phraseme.UsageError, match="choose one of zh, en"):
        tagger.tag("x")


def test_a_users_list_matches_through_inflection_gaps_and_slots(toy):
    tagger = toy.using(
        lexicon=[
            Entry("hand in", "VPC.full"),
            "pay a visit",
            Entry("pull someone's leg", "VID"),
            "side by side",
        ]
    )
    assert found(tagger, "She handed the new plan in.") == [("hand in", "VPC.full", "handed in")]
    assert found(tagger, "They paid a visit.") == [("pay a visit", "MWE", "paid a visit")]
    assert found(tagger, "He was pulling my leg.") == [("pull someone's leg", "VID", "pulling leg")]
    assert found(tagger, "Side by side, by the side.")[0][2] == "Side by side"
    assert found(toy, "He was pulling my leg.") == []


def test_a_list_given_in_training_is_saved_with_the_model(tmp_path):
    phraseme.train(
        toy_corpus(80), tmp_path / "m", lexicon=["make a decision", "give something up"], **QUICK
    )
    assert (
        phraseme.load(tmp_path / "m").model.system.languages["en"].listed.expressions[0]
        == "make a decision"
    )


@pytest.mark.parametrize(
    ("data", "dev", "message"),
    [
        (["a/_ b/_"], [], "blind file"),
        (["a b"], [], "has no MWEs"),
        (["a/1:VID b/1"], ["a/1:VID b/1"], "are in the training data"),
    ],
)
def test_unusable_data_is_refused(data, dev, message):
    with pytest.raises(InputError, match=message):
        phraseme.train(parse(cupt(*data)), dev=parse(cupt(*dev)))


def test_tagging_changes_only_the_mwe_column(toy):
    gold = toy_corpus(20, seed=3)
    blind = parse(render(replace(s, mwes=(), annotated=False) for s in gold))
    assert render(toy.tag(blind)) == render(gold)


@given(
    st.lists(
        st.tuples(st.integers(0, 5), st.booleans(), st.integers(0, 2)), min_size=1, max_size=30
    )
)
def test_counts_out_of_fold_equal_counts_learnt_without_the_fold(rows):
    keys, labels, folds = map(np.array, zip(*rows, strict=True))
    keys = (keys[None] * 800_000_000).astype(np.uint32)
    hits, occurrences = out_of_fold(keys, labels, labels | True, folds, np.full(len(rows), -1))
    for fold in set(folds):
        own = folds == fold
        counts = Counts.from_arrays(Counts.learn(keys[:, ~own], labels[~own]).arrays())
        assert np.array_equal(counts(keys[:, own]), (hits[:, own], occurrences[:, own]))


def test_hindi_beats_the_best_published_system(data):
    folder = data / "parseme-1.2/HI"
    tagger = phraseme.train(folder / "train.cupt.xz", lang="hi")
    tagged = list(tagger.tag_file(folder / "test.cupt.xz"))
    result = phraseme.evaluate(folder / "test.cupt.xz", tagged)
    assert result.mwe.f > 0.75 and result.category_accuracy > 0.9
    mean_score = np.mean([mwe.score for sentence in tagged for mwe in sentence.mwes])
    assert mean_score == pytest.approx(result.mwe.precision, abs=0.1)


def test_an_endless_sentence_is_read_in_stretches_with_the_same_result(english, monkeypatch):
    forms = [form for sentence in toy_corpus(150) for form in sentence.forms]
    batch = [Sentence.from_words(forms[:20]), Sentence.from_words(forms), toy_corpus(1)[0]]
    whole = english.tag(batch)
    monkeypatch.setattr("phraseme.systems.fast.language._STRETCH", 97)
    assert len(whole[1].mwes) > 50 and english.tag(batch) == whole


def test_memory_does_not_grow_with_a_sentence(english, monkeypatch):
    monkeypatch.setattr("phraseme.systems.fast.language._STRETCH", 500)
    peaks = []
    for repeats in 500, 4000:
        tracemalloc.start()
        english.model.system.candidates([Sentence.from_words(["take", "up"] * repeats)], "en")
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 2 * peaks[0]


def test_the_words_of_the_corpus_are_saved_as_hashes(tmp_path):
    named = Sentence.from_words(["Zyxwenko", "left"], upos=["PROPN", "VERB"]).with_mwes([])
    phraseme.train([*toy_corpus(10), *[named] * 5], tmp_path / "new", **QUICK)
    phraseme.load(Path(__file__).parents[2] / "saved_models/fast-1").save(tmp_path / "old")
    for name, word in ("new", b"yxwenko"), ("old", b"very"):
        with np.load(tmp_path / name / "en.npz") as arrays:
            assert not any(word in array.tobytes() for array in arrays.values())
