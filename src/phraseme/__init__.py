"""Find multiword expressions in text, with their gaps, categories and dictionary forms."""

from phraseme.corpus import Mwe, Sentence, Word
from phraseme.errors import InputError, ModelError, OutputError, PhrasemeError, UsageError
from phraseme.evaluation.comparison import compare
from phraseme.evaluation.evaluation import evaluate
from phraseme.evaluation.folders import evaluate_folders
from phraseme.formats import read
from phraseme.formats.tokens import join_mwes
from phraseme.formats.validation import validate
from phraseme.integrations.dataframes import tag_column
from phraseme.lexicon.entries import Entry
from phraseme.lexicon.extraction import extract, write_lexicon
from phraseme.lexicon.reading import read_lexicon
from phraseme.output import write
from phraseme.tagger import Tagger, load
from phraseme.training import Marked, train
from phraseme.views.report import write_report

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
