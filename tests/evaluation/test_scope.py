import pytest
from samples import cupt, parse

import phraseme
from phraseme.views.scores import comparison_tables, evaluation_tables

GOLD = cupt("a/1:VID b/1 c d", "e/1:ID f")
OURS = cupt("a/1:VID b/1 c/2:NAME d/2", "e/1:VID f/2:IRV")


@pytest.mark.parametrize(
    ("gold", "unmarked"),
    [
        ("LVC", ("AdvID", "IAV", "N", "NAME")),
        ("V.IAV", ("AdvID", "N", "NAME", "VID")),
        ("NV.VID", ("IAV", "NAME", "VID")),
        ("MWE", ()),
    ],
)
def test_the_kinds_that_a_gold_file_does_not_mark(gold, unmarked):
    ours = parse(cupt("a/1:VID;2:IAV;3:AdvID;4:NAME;5:N;6:MWE"))
    assert phraseme.evaluate(parse(cupt(f"a/1:{gold}")), ours).unmarked == unmarked


def test_files_folders_and_comparisons_give_both_figures_by_name(tmp_path):
    for name, text in {"gold": GOLD, "ours": OURS}.items():
        (tmp_path / name / "EN").mkdir(parents=True)
        (tmp_path / name / "EN/test.cupt").write_text(text)
    gold, ours = tmp_path / "gold/EN/test.cupt", tmp_path / "ours/EN/test.cupt"
    folders = phraseme.evaluate_folders(tmp_path / "gold", tmp_path / "ours")
    for result in (phraseme.evaluate(gold, ours), folders):
        rows = [(row[0], row[3]) for row in evaluation_tables(result)[0].rows]
        assert rows == [("every predicted kind", "66.7"), ("marked kinds only", "80.0")]
        assert result.as_json()["marked_only"]["mwe"]["f"] == pytest.approx(0.8, abs=1e-4)
    tables = comparison_tables(phraseme.compare(gold, ours))
    assert [(table.title, table.rows[0][3]) for table in tables] == [
        ("Scores (every predicted kind)", "66.7"),
        ("Scores (marked kinds only)", "80.0"),
    ]
    assert phraseme.evaluate(gold, ours, official=True).marked_only is None
    assert phraseme.evaluate(gold, gold).marked_only is None


def test_a_list_of_paths_is_those_files_end_to_end(tmp_path):
    (gold := tmp_path / "gold.cupt").write_text(GOLD)
    result = phraseme.evaluate([gold, str(gold)], parse(OURS) * 2, seen=[[gold, gold]])
    assert result.mwe == (4, 8, 4)
    assert phraseme.compare([gold, gold], [[gold, gold]]).systems[0].mwe == (4, 4, 4)
    with pytest.raises(phraseme.UsageError, match="paths or sentences, not int"):
        phraseme.evaluate([1], gold)
