"""Fuzz one of our parsers. Nothing but a `PhrasemeError` may come out.

    pip install atheris
    PYTHONPATH=tests python scripts/fuzz.py cupt -max_total_time=600

The parsers are those that `--from` names, and `lexicon`.
"""

import sys
import tempfile
import warnings
from contextlib import suppress
from pathlib import Path

import atheris
from sample_documents import in_each_format

with atheris.instrument_imports(include=["phraseme"]):
    import phraseme
    from phraseme.formats import TABLES
    from phraseme.lexicon.reading import read_lexicon
    from phraseme.output import WRITERS, render

SEED = (
    "# global.columns = ID FORM LEMMA MISC PARSEME:MWE\n# text = du.\n"
    "1-2\tdu\t_\tSpaceAfter=No\t*\n"
    "1\tde\tde\t_\t1:VID;2:IRV\n2\tle\tle\t_\t1\n2.1\tx\t_\t_\t*\n3\t.\t.\t_\t2\n\n"
)


def main():
    kind = sys.argv.pop(1)
    warnings.simplefilter("ignore")
    folder = Path(tempfile.mkdtemp())
    (seeds := folder / "seeds").mkdir()
    (folder / "seed.cupt").write_text(SEED)
    sentences = list(phraseme.read(folder / "seed.cupt"))
    extension = {"lexicon": "csv", "markdown": "md"}.get(kind, kind)
    if kind == "lexicon":
        phraseme.write_lexicon(phraseme.extract(sentences), seeds / "seed", "csv")
    elif extension in (documents := in_each_format()) and kind != "jsonl":
        (seeds / "seed").write_bytes(documents[extension])
    else:
        phraseme.write(sentences, seeds / "seed", kind)
    path, column = folder / f"input.{extension}", "body" if kind in TABLES else None

    def check(data):
        path.write_bytes(data)
        with suppress(phraseme.PhrasemeError):
            if kind == "lexicon":
                read_lexicon(path)
                return
            list(phraseme.validate(path, edition="2.0"))
            sentences = list(phraseme.read(path, column=column))
            for format in WRITERS:
                "".join(render(sentences, format, None)).encode()

    atheris.Setup([*sys.argv, f"-artifact_prefix={folder}/", str(seeds)], check)
    atheris.Fuzz()


main()
