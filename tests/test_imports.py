"""Imports run one way: a module imports only its own part of the package and earlier parts."""

import ast
from pathlib import Path

import phraseme

ROOT = Path(phraseme.__file__).parent

ORDER = """
errors files arrays boosting categories corpus
views.glossary views.segments views.terminal
languages text formats evaluation decoding lexicon systems models finder tagger
adaptation training
views output parallel reproduce integrations cli __main__
""".split()  # noqa: SIM905
"""Three views come early: they only spell out a sentence, which lists and messages need too."""

EXCEPTIONS = {
    # Notebooks look for `_repr_html_` on the sentence itself.
    ("corpus", "views.html"),
}


def rank(module):
    parts = [part for part in ORDER if f"{module}.".startswith(f"{part}.")]
    assert parts, f"give {module} its place in ORDER"
    return ORDER.index(max(parts, key=len))


def is_module(name):
    path = ROOT.joinpath(*name.split("."))
    return path.is_dir() or path.with_suffix(".py").is_file()


def imports(path):
    """Those inside functions too. A name from the package's front counts as its last part."""
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), f"{path} has a relative import"
            for alias in node.names:
                name = ".".join(filter(None, [getattr(node, "module", None), alias.name]))
                package, _, inner = name.partition(".")
                if package == "phraseme" and inner != "__version__":
                    inner = inner if is_module(inner) else inner.rpartition(".")[0]
                    yield inner or "cli"


def test_imports_run_one_way():
    against = set()
    for path in set(ROOT.rglob("*.py")) - {ROOT / "__init__.py"}:
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
        own = rank(module)
        against |= {(module, other) for other in imports(path) if rank(other) > own}
    assert against == EXCEPTIONS
