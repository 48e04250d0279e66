"""The English teacher: the links of a whole RoBERTa, tuned on STREUSLE."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from phraseme.reproduce.runs import only_words
from phraseme.systems import Job, Progress
from phraseme.systems.accurate.network import LinkNetwork
from phraseme.systems.accurate.runtime.saved import SavedLinks
from phraseme.systems.accurate.training import export
from phraseme.systems.accurate.training.links import learn, prepare
from phraseme.systems.settings import AccurateSettings
from scripts.accurate.course import Lesson, Taught
from scripts.ready.recipe import Recipe

SETTINGS = AccurateSettings(
    encoder="FacebookAI/roberta-base",
    layers=12,
    tuned_layers=8,
    epochs=4,
    batch_size=16,
    learning_rate=6e-5,
)
_FAINT = 0.01
_BATCH = 1000


def teacher(english: Recipe, progress: Progress) -> LinkNetwork:
    """Once it has been trained, it comes from its checkpoint."""
    corpus = [
        only_words(sentence, sentence.forms)
        for name in ("streusle/train", "streusle/dev")
        for sentence in english.corpora[name]
    ]
    job = Job({"en": corpus}, checkpoint=english.work / "teacher", progress=progress)
    network = prepare(job, SETTINGS)
    learn(network, job)
    return network


def labelled(lessons: Sequence[Lesson], english: Recipe, progress: Progress) -> list[Lesson]:
    """The lessons with the teacher's chances, which say more than its choices would."""
    with tempfile.TemporaryDirectory() as folder:
        export.save(teacher(english, progress), Path(folder))
        reader, taught = SavedLinks(Path(folder)), []
    for at in range(0, len(lessons), _BATCH):
        batch = lessons[at : at + _BATCH]
        links = reader.read(batch, "en")
        for lesson, ends in zip(batch, pairwise([*links.starts, None]), strict=True):
            chances, categories = links.chances[slice(*ends)], links.categories[slice(*ends)]
            pairs = (chances >= _FAINT).nonzero()
            names = [links.names[best] for best in categories.argmax(1)]
            taught.append(replace(lesson, taught=Taught(*pairs, chances[pairs], names)))
        progress.advance("the teacher labels", len(taught), len(lessons))
    return taught
