"""Single measurements. Each runs in a process of its own, and prints the seconds that it took."""

import sys
import time
from pathlib import Path

import phraseme

MBERT = "google-bert/bert-base-multilingual-cased"


def timed(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def lines_of(path):
    return list(filter(None, Path(path).read_text("utf-8").splitlines()))


def _loaded(language):
    """The lemma dictionary opens with the first word, and is a part of loading."""
    tagger = phraseme.load(language)
    tagger.tag("Load.")
    return tagger


def batch(language, path):
    tagger, text = _loaded(language), Path(path).read_text("utf-8")
    return timed(lambda: tagger.tag(text))


def short_texts(language, path):
    tagger, texts = _loaded(language), lines_of(path)
    return timed(lambda: sum(1 for _ in tagger.tag_texts(texts)))


def one_by_one(language, path):
    """The seconds for one sentence."""
    tagger, texts = _loaded(language), lines_of(path)
    return timed(lambda: [tagger.tag(text) for text in texts]) / len(texts)


def spacy_pipe(language, path):
    import spacy

    nlp, texts = spacy.blank(language), lines_of(path)
    nlp.add_pipe("phraseme")
    nlp("Load.")
    return timed(lambda: sum(1 for _ in nlp.pipe(texts)))


def http(language, path, seconds):
    """The seconds for one request. The server takes its code from this process's environment."""
    from benchmarks import service

    rate, errors, _ = service.measure(language, lines_of(path), float(seconds))
    if errors:
        raise SystemExit(f"{errors} requests failed")
    return 1 / rate


def read(path):
    return timed(lambda: sum(1 for _ in phraseme.read(path)))


def read_with_conllu(path):
    import conllu

    with Path(path).open(encoding="utf-8") as stream:
        return timed(lambda: sum(1 for _ in conllu.parse_incr(stream)))


def mumuls(path):
    sentences = list(phraseme.read(path))
    tagger = phraseme.train(sentences[:500], system="mumuls", epochs=1)
    return timed(lambda: tagger.tag(sentences))


def bert(path, task, padding):
    """Our `bert`, as it is or with every batch of 32 padded to 150 sub-words."""
    from phraseme.systems import Job
    from phraseme.systems.neural import bert, labels, loop
    from phraseme.systems.neural.encoder import WordEncoder
    from phraseme.systems.settings import BertSettings

    sentences, settings = list(phraseme.read(path)), BertSettings(epochs=1, batch_size=32)
    encoder = WordEncoder.pretrained(MBERT, window=150)
    if padding == "padded":
        encoder.groups = lambda lengths: [
            (list(range(len(lengths))[start : start + 32]), 150)
            for start in range(0, len(lengths), 32)
        ]
    names = {label for s in sentences for label in labels.bio_labels(s.mwes, len(s.forms))}
    network = bert.Bert(encoder=encoder, labels=sorted(names), languages=["en"], settings=settings)
    network.predict(sentences[:2])
    if task == "tag":
        return timed(lambda: network.predict(sentences))
    recipe = loop.Recipe(settings=settings, clip=1.0)
    return timed(lambda: loop.fit(network, Job({"en": sentences}), recipe))


if __name__ == "__main__":
    print(globals()[sys.argv[1]](*sys.argv[2:]))
