"""Made-up corpora, and strategies for the property tests."""

import random

from hypothesis import strategies as st

from phraseme import Mwe, Sentence
from phraseme.formats import Source
from phraseme.output import WRITERS
from phraseme.text.words import Splitter

HEADER = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE\n"


def row(id, form, mwe="*", **cells):
    names = ["lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc"]
    return "\t".join([str(id), form, *(str(cells.get(n, "_")) for n in names), mwe]) + "\n"


def cupt(*sentences):
    """From sentences such as "she gave/1:VID up/1"."""
    text = HEADER
    for sentence in sentences:
        for id, word in enumerate(sentence.split(), 1):
            form, _, code = word.partition("/")
            text += row(id, form, code or "*", lemma=form.lower())
        text += "\n"
    return text


def parse(text, format="cupt"):
    return list(Source(stated_format=format, content=text).sentences(Splitter()))


def render(sentences, format="cupt"):
    return "".join(WRITERS[format].frame(map(WRITERS[format].render, sentences)))


def marks(sentence):
    return sorted((mwe.words, mwe.category) for mwe in sentence.mwes)


def toy_corpus(size=240, seed=0):
    """Parsed sentences with split phrasal verbs, light verbs, one-word MWEs and literal uses."""
    choose, sentences = random.Random(seed).choice, []
    for _ in range(size):
        subject, thing = choose(["she", "he", "we", "they"]), choose(["plan", "job", "car", "idea"])
        adjective, mwes = choose([[], ["big"], ["new"], ["very", "old"]]), []
        verb, lemma, noun, particle, category = choose(
            [
                ("gave", "give", thing, "up", "VPC.full"),
                ("turned", "turn", thing, "down", "VPC.full"),
                ("made", "make", choose(["decision", "mistake"]), None, "LVC.full"),
                ("took", "take", "walk", None, "LVC.full"),
                ("overdid", "overdo", thing, None, "VID"),
                (*choose([("made", "make"), ("took", "take"), ("saw", "see")]), thing, None, None),
                ("gave", "give", thing, "there", None),
            ]
        )
        at = 3 + len(adjective)
        rows = [
            (subject, "PRON", 2, "nsubj"),
            (verb, "VERB", 0, "root"),
            ("the", "DET", at + 1, "det"),
        ]
        rows += [(word, "ADJ", at + 1, "amod") for word in adjective] + [(noun, "NOUN", 2, "obj")]
        rows += [(particle, "ADP", 2, "prt")] * bool(particle) + [(".", "PUNCT", 2, "punct")]
        if category:
            mwes = [Mwe((1,) if category == "VID" else (1, at + bool(particle)), category)]
        forms, upos, heads, relations = zip(*rows, strict=True)
        lemmas = [forms[0], lemma, *forms[2:]]
        columns = {"lemma": lemmas, "upos": upos, "head": [*map(str, heads)], "deprel": relations}
        sentences.append(Sentence.from_words(forms, **columns).with_mwes(mwes))
    return sentences


def tiny_encoder(folder):
    """A random BERT with a vocabulary of letters and of the toy corpus's words."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    words = sorted({form for sentence in toy_corpus() for form in sentence.forms})
    letters = [prefix + letter for letter in "abcdefghijklmnopqrstuvwxyz0" for prefix in ("", "##")]
    pieces = dict.fromkeys(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words, *letters])
    BertTokenizer(vocab={piece: i for i, piece in enumerate(pieces)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "max_position_embeddings": 40}
    config = BertConfig(vocab_size=len(pieces), num_hidden_layers=2, num_attention_heads=2, **sizes)
    BertModel(config).save_pretrained(folder)
    return str(folder)


ODD_FORMS = [
    "_",
    "#",
    "#x",
    "10 000",
    "a\u2028b",
    "\x85z",
    "é",
    "e\u0301",
    "काम",
    "*",
    "1-2",
    "|",
    '"',
]
forms = st.one_of(st.text("abcXY.'", min_size=1, max_size=5), st.sampled_from(ODD_FORMS))


def mwes(length, most=4):
    words = st.sets(st.integers(0, length - 1), min_size=1, max_size=5).map(sorted).map(tuple)
    return st.lists(st.builds(Mwe, words, st.sampled_from(["VID", "LVC.full"])), max_size=most)


@st.composite
def sentences(draw):
    words = draw(st.lists(forms, min_size=1, max_size=9))
    return Sentence.from_words(words).with_mwes(draw(mwes(len(words))))
