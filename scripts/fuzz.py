"""Fuzz one of our parsers. Nothing but a `PhrasemeError` may come out.

    pip install atheris
    python scripts/fuzz.py cupt -max_total_time=600

The parsers are cupt, conllu, parsemetsv, jsonl, text and csv (a lexicon).
"""

import sys
import tempfile
import warnings
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["phraseme"]):
    import phraseme
    from phraseme.lexicon.reading import read_lexicon
    from phraseme.output import WRITERS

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
    if kind == "csv":
        phraseme.write_lexicon(phraseme.extract(sentences), seeds / "seed", kind)
    else:
        phraseme.write(sentences, seeds / "seed", kind)
    path = folder / f"input.{kind}"

    def check(data):
        path.write_bytes(data)
        with suppress(phraseme.PhrasemeError):
            if kind == "csv":
                read_lexicon(path)
                return
            list(phraseme.validate(path, edition="2.0"))
            for sentence in phraseme.read(path):
                for writer in WRITERS.values():
                    writer.render(sentence).encode()

    atheris.Setup([*sys.argv, f"-artifact_prefix={folder}/", str(seeds)], check)
    atheris.Fuzz()


main()
