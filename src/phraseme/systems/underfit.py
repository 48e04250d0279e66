"""Telling that training has failed: its model finds next to nothing in the data it learnt from."""

import warnings
from collections.abc import Sequence
from pathlib import Path

from phraseme.corpus import Sentence
from phraseme.errors import ModelError
from phraseme.evaluation.measures import mwe_based
from phraseme.systems import Job, Silent, System

_SAMPLE = 100
"""Sentences with an MWE that are tagged in each language."""
_LEAST_RECALL = 0.1


def check_learnt(system: System, job: Job, out: Path | None, *, cause: str) -> None:
    """Warn of a failed model, with the likely ``cause``; refuse it if ``out`` holds an earlier one.

    Each language is judged apart, since a large one would hide a small one's failure.
    """
    failures = []
    for language, corpus in job.train.items():
        found, marked = _recalled(system, corpus, language)
        if found < _LEAST_RECALL * marked:
            failures.append(f"{found} of {marked} MWEs" + f" in {language}" * (len(job.train) > 1))
    if not failures:
        return
    message = (
        f"the model finds next to nothing in its own training data ({', '.join(failures)}); {cause}"
    )
    if out is not None and out.is_dir() and any(out.iterdir()):
        raise ModelError(f"{out}: not replaced, as {message}")
    if type(job.progress) is Silent:
        warnings.warn(message, RuntimeWarning, stacklevel=2)
    job.progress.note(message)


def _recalled(system: System, corpus: Sequence[Sentence], language: str) -> tuple[int, int]:
    """How many of a sample's MWEs the system finds, and how many there are."""
    marked = [sentence for sentence in corpus if sentence.mwes]
    sample = marked[:: 1 + len(marked) // _SAMPLE]
    found = system.find([sentence.with_mwes([]) for sentence in sample], language, None)
    scores = [mwe_based(s.mwes, mwes) for s, mwes in zip(sample, found, strict=True)]
    return sum(score.correct for score in scores), sum(score.gold for score in scores)
