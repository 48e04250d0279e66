"""The reading benchmark's rules, with a tagger that finds what each test tells it to."""

import lzma
import re
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from phraseme import InputError, Mwe

# The benchmarks are not installed with the package.
sys.path.append(str(Path(__file__).parents[1]))
from benchmarks import reading, reading_draws, reading_headwords
from benchmarks.reading_headwords import Labelled, comparable, score_labelled
from benchmarks.reading_measures import (
    LABELS,
    read_labels,
    sample,
    score_corpus,
    score_marked,
    score_targets,
)


class Finds:
    """Finds each ``(pattern, headword, category)`` wherever its pattern matches."""

    def __init__(self, *entries):
        self.entries = entries

    def tag_texts(self, texts, lines):
        for text in texts:
            mwes = [
                Mwe((0,), category, headword, spans=(match.span(),))
                for pattern, headword, category in self.entries
                for match in re.finditer(pattern, text)
            ]
            yield [SimpleNamespace(mwes=mwes)]


def cupt(path, *sentences):
    """Each sentence is its comments and its words, as in ``gave/1:VID up/1``."""
    lines = ["# global.columns = ID FORM PARSEME:MWE"]
    for comments, words in sentences:
        lines += [f"# {key} = {value}" for key, value in comments.items()]
        for number, word in enumerate(words.split(), 1):
            form, _, code = word.partition("/")
            lines.append(f"{number}\t{form}\t{code or '*'}")
        lines.append("")
    path.write_text("\n".join(lines) + "\n", "utf-8")
    return path


@pytest.fixture
def corpus(tmp_path):
    words = "Jo Lee gave/1:VID up/1 ,/1 by/2:AdvID far/2 in/3:NotMWE it/3"
    return cupt(tmp_path / "all.cupt", ({}, words))


def test_f_asks_for_the_same_letters_and_ignores_punctuation(corpus):
    tagger = Finds(("gave up", "", "VID"), ("far in", "", "AdvID"), ("in it", "", "AdvID"))
    score = score_corpus(tagger, corpus)
    assert score.figures == pytest.approx({"F": 40, "P": 100 / 3, "R": 50})
    assert [error.split("\t")[0] for error in score.errors] == ["missed", "false", "false"]
    assert "[by far]" in score.errors[0]


def test_names_count_only_where_the_file_marks_them(corpus):
    tagger = Finds(("gave up", "", "VID"), ("Jo Lee", "", "NAME"))
    assert score_corpus(tagger, corpus).figures["P"] == 100
    assert score_corpus(tagger, corpus, names=True).figures["P"] == 50


def test_a_partly_marked_file_gives_recall_alone(corpus):
    tagger = Finds(("gave up", "", "VID"), ("in it", "", "AdvID"))
    score = score_corpus(tagger, corpus, complete=False, unscored=["AdvID"])
    assert (score.figures, score.errors) == ({"R": 100}, [])


def test_idiomatic_and_literal_uses_are_counted_apart(tmp_path):
    uses = [
        ({"label": "idiomatic", "target_ids": "2,3"}, "we cut corners"),
        ({"label": "idiomatic", "target_ids": "2,3"}, "we lost heart"),
        ({"label": "literal", "target_ids": "2,3"}, "scissors cut corners"),
        ({"label": "both", "target_ids": "2,3"}, "tailors cut corners"),
    ]
    score = score_targets(Finds(("cut corners", "", "VID")), cupt(tmp_path / "uses.cupt", *uses))
    assert (score.size, score.figures) == (3, {"found": 50, "literal": 100, "balanced": 25})


@pytest.mark.parametrize(
    ("pattern", "found"), [("aaa bbb", 100), ("bbb cc", 0), ("aaa bbb cc dd eeee", 100), (".+", 0)]
)
def test_a_match_needs_six_in_ten_of_the_joint_letters(tmp_path, pattern, found):
    (path := tmp_path / "marked.txt").write_text("[aaa bbb cc dd] eeee fff\n")
    assert score_marked(Finds((pattern, "", "VID")), path).figures == {"found": found}


@pytest.mark.parametrize(
    ("lang", "one", "other", "same"),
    [
        ("en", "pull someone's leg", "Pull one’s leg", True),
        ("en", "kick the bucket", "kick bucket", False),
        ("de", "jdm. einen Korb geben", "einen Korb geben", True),
        ("de", "sich freuen", "freuen", False),
        ("es", "algo de", "algodón de", False),
        ("fr", "d’ailleurs", "d'ailleurs", True),
        ("fr", "quelque chose", "quelqu'un", False),
        ("fr", "à côté", "a cote", False),
    ],
)
def test_headwords_differ_in_all_but_case_and_open_slots(lang, one, other, same):
    assert (comparable(one, lang) == comparable(other, lang)) == same


def test_a_wrong_headword_is_a_miss_and_another_find():
    sentences = [
        Labelled("Jo Lee is in love and gave up", [["be in love", "in love"], ["give up"]]),
        Labelled("Nothing here", []),
    ]
    tagger = Finds(
        ("in love", "in love", "AdjID"), ("gave up", "gave up", "VID"), ("Jo Lee", "Jo Lee", "NAME")
    )
    figures = score_labelled(tagger, sentences, "en").figures
    assert figures == {"right": 50, "others in 60 sentences": 30}


@settings(max_examples=30, derandomize=True)
@given(st.integers(0, 40), st.integers(1, 50))
def test_a_sample_keeps_the_order_and_grows_with_its_limit(size, limit):
    drawn = sample(range(size), limit)
    assert drawn == sorted(set(drawn))
    assert len(drawn) == min(size, limit)
    assert set(drawn) <= set(sample(range(size), limit + 1))


@pytest.fixture
def novels(tmp_path):
    (tmp_path / "raw/en").mkdir(parents=True)
    text = "".join(f"Number {n} gave up.\n" for n in range(1, 301))
    (tmp_path / "raw/en/eltec.txt.xz").write_bytes(lzma.compress(text.encode()))
    return tmp_path


def test_a_seed_fixes_the_draw(novels):
    tagger = Finds(("gave up", "give up", "VID"))
    first, again, other = (reading_draws.draw(tagger, novels, "en", seed) for seed in (1, 1, 2))
    assert len(first) == 100
    assert first == again != other
    assert first[0].sheet_line("?").endswith(f"\tNumber {first[0].line} [gave up].")


def test_labels_of_a_draw_are_tallied_for_the_finds_that_they_judged(novels):
    tagger, labels = Finds(("gave up", "give up", "VID")), novels / "labels.tsv"
    sheet = "\n".join(reading_draws.sheet(reading_draws.draw(tagger, novels, "en", 1), labels))
    for verdict in ["ok"] * 3 + [
        "headword",
        "headword",
        "category",
        "both",
        "both",
        "false",
        "false",
    ]:
        sheet = sheet.replace("\t?\t", f"\t{verdict}\t", 1)
    labels.write_text(sheet, "utf-8")

    def figures(tagger):
        return reading_draws.score_draw(tagger, novels, "en", 1, labels).figures

    assert figures(tagger) == {"real": 80, "headword": 50, "category": 62.5, "unlabelled": 90}
    assert figures(Finds(("gave up", "give up", "VPC.full")))["unlabelled"] == 98
    assert figures(Finds(("gave up", "gave up", "VID")))["unlabelled"] == 100
    labels.write_text(sheet.replace("\tok\t", "\tfine\t"), "utf-8")
    with pytest.raises(InputError, match="unknown verdict 'fine'"):
        figures(tagger)


@pytest.mark.parametrize("path", sorted(LABELS.glob("*.txt")), ids=lambda path: path.name)
def test_every_everyday_sentence_marks_an_mwe(path):
    score = score_marked(Finds(), path)
    assert score.size == len(set(score.errors)) == 80
    assert all(" " in " ".join(re.findall(r"\[(.+?)\]", error)) for error in score.errors)


def test_label_files_hold_no_sentences():
    for path in LABELS.glob("*.tsv"):
        assert set(read_labels(path)[0]) <= {
            "file",
            "line",
            "headwords",
            "headword",
            "category",
            "verdict",
        }


def test_the_labelled_lines_are_the_seeded_draw(data):
    stored = [(row["file"], int(row["line"])) for row in read_labels(LABELS / "headwords-it.tsv")]
    assert stored == [drawn[:2] for drawn in reading_headwords.draw_sentences(data, "it")]


def test_the_command_prints_figures_and_a_dash_for_a_missing_model(tmp_path, toy_model, capsys):
    shutil.copytree(toy_model, tmp_path / "en")
    options = ["--rows", "everyday", "--langs", "en,de", "--limit", "5", "--errors"]
    reading.main(["--data", str(tmp_path), "--models", str(tmp_path), *options])
    lines = capsys.readouterr().out.splitlines()
    assert lines[2] == "| everyday | de | – | – |"
    assert re.fullmatch(r"\| everyday \| en \| 5 \| found \d+\.0 \|", lines[3])
    assert lines[4].startswith("missed\t")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--rows", "magpies"], "no row for magpies; choose from"),
        (["--rows", "colf", "--langs", "fr"], "no row for fr; choose from de"),
        (["--rows", "magpie"], "magpie-dev.cupt.xz"),
        (["--limit", "0"], "at least 1"),
        (["--draw", "xx"], "no model for xx"),
    ],
)
def test_the_command_names_what_is_wrong(tmp_path, capsys, options, message):
    with pytest.raises(SystemExit):
        reading.main(["--data", str(tmp_path), *options])
    assert message in capsys.readouterr().err
