"""The English teacher: the links of a whole RoBERTa, tuned on STREUSLE."""

from phraseme.systems import Job, Progress
from phraseme.systems.accurate.network import LinkNetwork
from phraseme.systems.accurate.training.links import learn, prepare
from phraseme.systems.settings import AccurateSettings
from phraseme.reproduce.runs import only_words
from scripts.ready.recipe import Recipe

SETTINGS = AccurateSettings(
    encoder="FacebookAI/roberta-base", layers=12, tuned_layers=10, epochs=5, learning_rate=4e-5
)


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
