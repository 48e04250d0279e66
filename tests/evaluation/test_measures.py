import math
from itertools import permutations

import pytest
import samples
from hypothesis import given
from samples import HEADER, cupt, parse, row

import phraseme
from phraseme import InputError, Mwe, Sentence
from phraseme.evaluation.measures import token_based
from phraseme.evaluation.official import official_text

SYSTEMS = ["ERMI.closed", "MTLB-STRUCT.open", "Seen2Seen.closed", "TRAVIS-multi.open"]


@given(samples.mwes(7), samples.mwes(7))
def test_token_score_is_the_best_pairing(gold, predicted):
    theirs, ours = ([set(w) for w in {m.words for m in side}] for side in (gold, predicted))
    ours += [set()] * (len(theirs) - len(ours))
    best = max(sum(len(a & b) for a, b in zip(theirs, p, strict=False)) for p in permutations(ours))
    assert token_based(gold, predicted).correct == best


def test_a_greedy_pairing_would_be_wrong():
    gold = [Mwe((1, 2, 3, 4, 5), "X"), Mwe((6, 7), "X")]
    assert token_based(gold, [Mwe((1, 2, 3, 6, 7), "X"), Mwe((4, 5), "X")]) == (4, 7, 7)


def test_a_wrong_label_is_right_globally_only():
    result = phraseme.evaluate(parse(cupt("a/1:VID b/1")), parse(cupt("a/1:IRV b/1")))
    assert (result.mwe.f, result.category_accuracy) == (1, 0)
    assert {name: pair[0] for name, pair in result.categories.items()} == {
        "IRV": (0, 1, 0),
        "VID": (0, 0, 1),
    }


def test_an_empty_node_is_a_gap():
    gold = parse(HEADER + row(1, "a", "1:VID") + row("1.1", "x") + row(2, "b", "1"))
    assert phraseme.evaluate(gold, gold).subsets["discontinuous"] == (1, 1, 1)


def test_a_prediction_without_lemmas_takes_the_gold_ones():
    gold = parse(cupt("A/1:VID x B/1"))
    bare = [Sentence.from_words(gold[0].forms).with_mwes(gold[0].mwes)]
    subsets = phraseme.evaluate(gold, bare, parse(cupt("b/1:VID a/1"))).subsets
    assert subsets["seen"] == subsets["variant"] == (1, 1, 1)


def test_official_quirks_are_kept_only_on_request():
    gold = [Sentence.from_words("ab").with_mwes([Mwe((0,), "VID"), Mwe((1,), "NotMWE")])]
    assert phraseme.evaluate(gold, gold, gold).subsets["seen"].gold == 1
    assert phraseme.evaluate(gold, gold, gold, official=True).subsets["unseen"].gold == 2


def test_diversity():
    gold = parse(cupt("a/1:VID b/1", "b/1:VID a/1", "c/1:VID", "d/1:VID"))
    entropy = 0.5 * math.log(2) + 0.5 * math.log(4)
    assert phraseme.evaluate(gold, gold).diversity == pytest.approx(
        (3, entropy, entropy / math.log(3))
    )


@pytest.mark.parametrize(
    ("gold", "predicted", "message"),
    [
        (["a/1:VID b"], ["a c"], "word 2 is 'c' here and 'b' in the gold"),
        (["a/1:VID b"], ["a"], "word 2 is missing"),
        (["a/1:VID", "b"], ["a"], ":4: <sentences> ends before"),
        (["a/_"], ["a"], "blind file"),
        (["a"], ["a"], "has no MWEs"),
    ],
)
def test_refusals(gold, predicted, message):
    with pytest.raises(InputError, match=message):
        phraseme.evaluate(parse(cupt(*gold)), parse(cupt(*predicted)))


def test_macro_f_comes_from_mean_p_and_r_and_a_missing_language_is_zero(tmp_path):
    one, five = ["a/1:VID", *"aaaa"], ["a/1:VID"] * 5
    files = {"gold/DE": five, "ours/DE": one, "gold/FR": one, "ours/FR": five}
    for name, sentences in files.items():
        (tmp_path / name).mkdir(parents=True)
        (tmp_path / name / "test.cupt").write_text(cupt(*sentences))
    result = phraseme.evaluate_folders(tmp_path / "gold", tmp_path / "ours")
    assert "* MWE-based: P=0.6000 R=0.6000 F=0.6000  @(2/2)\n" in official_text(result)
    (tmp_path / "ours/FR/test.cupt").unlink()
    result = phraseme.evaluate_folders(tmp_path / "gold", tmp_path / "ours")
    assert (result.mwe, result.missing) == ((0.5, 0.1, 2), ["fr"])
    with pytest.raises(InputError, match=r"no language has trian\.cupt"):
        phraseme.evaluate_folders(tmp_path / "gold", tmp_path / "ours", ["trian"])


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize(("language", "blocks"), [("GA", None), ("HI", 2)])
def test_the_organisers_results_line_for_line(data, system, language, blocks):
    gold, entry = data / "parseme-1.2" / language, data / "parseme-1.2/systems" / system / language
    seen = [*gold.glob("train.*"), *gold.glob("dev.*")]
    result = phraseme.evaluate(
        gold / "test.cupt.xz", entry / "test.system.cupt.xz", seen, official=True
    )
    expected = (entry / "results.txt").read_text()
    assert official_text(result).split("\n\n")[:blocks] == expected.split("\n\n")[:blocks]


def test_bootstrap_is_seeded_paired_and_as_wide_as_theory_says():
    gold = parse(cupt(*["a/1:VID b"] * 400))
    half = parse(cupt(*["a/1:VID b", "a b/1:VID"] * 200))
    result = phraseme.compare(gold, [half, half, gold])
    assert result == phraseme.compare(gold, [half, half, gold])
    margin = 1.96 * math.sqrt(0.25 / 400)
    assert result.systems[0].mwe_interval == pytest.approx((0.5 - margin, 0.5 + margin), abs=0.005)
    same, better, _ = result.differences
    assert (same.f, same.p, same.interval) == (0, 1, (0, 0))
    assert better.f == 0.5 and better.p < 0.001
