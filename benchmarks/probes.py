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


def batch(language, path):
    tagger, text = phraseme.load(language), Path(path).read_text("utf-8")
    return timed(lambda: tagger.tag(text))


def one_by_one(language, path):
    tagger, texts = phraseme.load(language), [s.text for s in phraseme.read(path)]
    return timed(lambda: [tagger.tag(text) for text in texts]) / len(texts)


def spacy_pipe(language, path):
    import spacy

    nlp, texts = spacy.blank(language), [s.text for s in phraseme.read(path)]
    nlp.add_pipe("phraseme")
    nlp("Load.")
    return timed(lambda: sum(1 for _ in nlp.pipe(texts)))


def read(path):
    return timed(lambda: sum(1 for _ in phraseme.read(path)))


def read_with_conllu(path):
    import conllu

    with Path(path).open(encoding="utf-8") as stream:
        return timed(lambda: sum(1 for _ in conllu.parse_incr(stream)))


def mbert(path):
    """The peer: a transformers token classifier in fp32 on two cores, batched by length."""
    import torch
    from transformers import AutoModelForTokenClassification, AutoTokenizer

    torch.set_num_threads(2)
    tokenizer = AutoTokenizer.from_pretrained(MBERT)
    model = AutoModelForTokenClassification.from_pretrained(MBERT, num_labels=20).eval()
    sentences = [list(sentence.forms) for sentence in phraseme.read(path)]

    @torch.inference_mode()
    def tag(sentences):
        pieces = sorted(tokenizer(sentences, is_split_into_words=True)["input_ids"], key=len)
        for start in range(0, len(pieces), 16):
            padded = tokenizer.pad({"input_ids": pieces[start : start + 16]}, return_tensors="pt")
            model(**padded).logits.argmax(-1)

    tag(sentences[:8])
    return timed(lambda: tag(sentences))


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

    sentences, settings = list(phraseme.read(path)), BertSettings(epochs=1)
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
