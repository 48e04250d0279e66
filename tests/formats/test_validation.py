import pytest
from samples import HEADER, cupt, row

import phraseme

RELEASE = (
    f"{HEADER}# source_sent_id = . . 1\n# text = go\n"
    + row(1, "go", "1:IVPC.full", upos="VERB", head=0, deprel="root")
    + "\n"
)


@pytest.mark.parametrize(
    ("text", "options", "problem"),
    [
        (cupt("a/1:VID b/1"), {"edition": "1.2"}, None),
        (cupt("a/1:LS.X"), {"edition": "1.1"}, None),
        (cupt("a/_"), {"blind": True}, None),
        (RELEASE, {"edition": "2.0"}, None),
        (cupt("a/1 b/1"), {}, ":2: MWE 1 must have its category"),
        (cupt("a/1:VID b/1:VID"), {}, ":3: MWE 1 must have its category"),
        (cupt("a/_"), {}, ":2: _ for MWEs"),
        (cupt("a/1:NID"), {"edition": "1.2"}, "NID is not a category"),
        (cupt("a").removeprefix(HEADER), {}, ":1: the first line"),
        (HEADER + row(1, "a", lemma=""), {}, "LEMMA cell is empty"),
        (RELEASE.replace("IVPC", "VPC"), {"edition": "2.0"}, "VPC.full is not a category"),
        (RELEASE + RELEASE, {"edition": "2.0"}, "not unique"),
        (RELEASE[:-1], {"edition": "2.0"}, "no blank line"),
        ("\ufeff" + RELEASE, {"edition": "2.0"}, "byte-order mark"),
        (RELEASE.replace("= go", "= went"), {"edition": "2.0"}, "differs from the forms"),
        (RELEASE.replace("full", "full "), {"edition": "2.0"}, ":4: a cell has a space"),
        (RELEASE.replace("_\t0", "Tense:past\t0"), {"edition": "2.0"}, "bad FEATS"),
        (RELEASE.replace("_\t0", "B=C|A=D\t0"), {"edition": "2.0"}, "must be sorted"),
        (RELEASE.replace("VERB", "_"), {"edition": "2.0"}, "not a UPOS"),
    ],
)
def test_the_official_rules(tmp_path, text, options, problem):
    (path := tmp_path / "a.cupt").write_text(text, "utf-8")
    problems = list(phraseme.validate(path, **options))
    assert [problem in found for found in problems] == ([True] if problem else [])
