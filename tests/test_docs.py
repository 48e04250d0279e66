"""Each page's `sh` and `python` blocks run, in order, in a folder of small sample files."""

import re
import shlex
from pathlib import Path

import pytest
from samples import toy_corpus

import phraseme

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(sh|python)\n(.*?)^```", re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(p.read_text("utf-8"))], ids=lambda p: p.stem
)
def test_examples_run(page, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for seed, (name, size) in enumerate({"train": 30, "dev": 12, "test": 12}.items()):
        phraseme.write(toy_corpus(size, seed), f"{name}.cupt")
    Path("corpus").mkdir()
    for name in ("book.txt", "corpus/a.txt"):
        Path(name).write_text("She gave the whole idea up.")
    Path("idioms.csv").write_text("expression,category\nspill the tea,VID\n")
    for kind, code in BLOCK.findall(page.read_text("utf-8")):
        if "import spacy" in code:
            pytest.importorskip("spacy")
        if kind == "python":
            exec(code, {})
        else:
            for line in code.splitlines():
                run(*shlex.split(line, comments=True)[1:])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
    ):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
