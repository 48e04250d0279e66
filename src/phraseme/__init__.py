"""Find multiword expressions in text, with their gaps, categories and dictionary forms."""

from importlib import import_module
from typing import TYPE_CHECKING

from phraseme.corpus import Mwe, Sentence, Word
from phraseme.errors import InputError, ModelError, OutputError, PhrasemeError, UsageError
from phraseme.evaluation.comparison import compare
from phraseme.evaluation.evaluation import evaluate
from phraseme.evaluation.folders import evaluate_folders
from phraseme.formats import read
from phraseme.formats.tokens import join_mwes
from phraseme.formats.validation import validate
from phraseme.lexicon.entries import Entry
from phraseme.lexicon.reading import read_lexicon
from phraseme.output import write
from phraseme.views.report import write_report

if TYPE_CHECKING:
    from phraseme.integrations.dataframes import tag_column
    from phraseme.lexicon.extraction import extract, write_lexicon
    from phraseme.tagger import Tagger, load
    from phraseme.training import Marked, train
else:

    def __getattr__(name):
        """What needs NumPy is imported when first asked for; `main` limits its threads first."""
        if name not in _LATE:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"{__name__}.{_LATE[name]}"), name)
        return globals()[name]


_LATE = {
    **dict.fromkeys(["Tagger", "load"], "tagger"),
    **dict.fromkeys(["Marked", "train"], "training"),
    **dict.fromkeys(["extract", "write_lexicon"], "lexicon.extraction"),
    "tag_column": "integrations.dataframes",
}

__version__ = "0.1.0"

__all__ = [
    "Entry",
    "InputError",
    "Marked",
    "ModelError",
    "Mwe",
    "OutputError",
    "PhrasemeError",
    "Sentence",
    "Tagger",
    "UsageError",
    "Word",
    "compare",
    "evaluate",
    "evaluate_folders",
    "extract",
    "join_mwes",
    "load",
    "read",
    "read_lexicon",
    "tag_column",
    "train",
    "validate",
    "write",
    "write_lexicon",
    "write_report",
]
