"""What else could do the job. Each runs as a probe does, on English with one sentence a line."""

import logging
import sys
import tempfile
import warnings
from pathlib import Path

import phraseme
from benchmarks.inputs import WORD
from benchmarks.probes import MBERT, lines_of, timed
from phraseme import Mwe


def _mbert():
    """A token classifier. Its last layer is untrained, which takes as long but has no F."""
    from transformers import AutoModelForTokenClassification, AutoTokenizer

    model = AutoModelForTokenClassification.from_pretrained(MBERT, num_labels=20).eval()
    return AutoTokenizer.from_pretrained(MBERT), model


def _in_batches(tokenizer, path, label, size):
    """Batched by length, so that there is little padding."""

    def tag(texts):
        pieces = sorted(tokenizer(texts, truncation=True)["input_ids"], key=len)
        for start in range(0, len(pieces), size):
            label(**tokenizer.pad({"input_ids": pieces[start : start + size]}, return_tensors="pt"))

    texts = lines_of(path)
    tag(texts[:4])
    return timed(lambda: tag(texts))


def mbert(path):
    import torch

    torch.set_num_threads(1)
    tokenizer, model = _mbert()
    with torch.inference_mode():
        return _in_batches(tokenizer, path, lambda **batch: model(**batch).logits.argmax(-1), 16)


def mbert_in_8_bits(path):
    """The better of single sentences and batches. The table of sub-words stays out of the graph."""
    import onnxruntime
    import torch
    from onnxruntime.quantization import quantize_dynamic

    tokenizer, model = _mbert()
    table = model.get_input_embeddings().weight.detach().numpy()

    class Layers(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.model = model

        def forward(self, embedded, mask):
            return self.model(inputs_embeds=embedded, attention_mask=mask).logits.argmax(-1)

    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        graph, names = Path(folder, "mbert.onnx"), ["embedded", "mask"]
        # A sample with no padding would be traced without its mask.
        sample = torch.zeros(2, 3, table.shape[1]), torch.tensor([[1, 1, 1], [1, 1, 0]])
        free = {name: [0, 1] for name in names}
        torch.onnx.export(
            Layers().eval(), sample, graph, input_names=names, dynamic_axes=free, dynamo=False
        )
        quantize_dynamic(graph, graph, op_types_to_quantize=["MatMul"])
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        session = onnxruntime.InferenceSession(graph, options)

    def label(input_ids, attention_mask):
        session.run(None, {"embedded": table[input_ids.numpy()], "mask": attention_mask.numpy()})

    return min(_in_batches(tokenizer, path, label, size) for size in (1, 16))


def _phrase_matcher(headwords):
    """A blank spaCy pipeline, and from one of its documents to the longest matches."""
    import spacy
    from spacy.matcher import PhraseMatcher

    nlp = spacy.blank("en")
    matcher = PhraseMatcher(nlp.vocab, attr="LOWER")
    matcher.add("MWE", [doc for doc in nlp.tokenizer.pipe(headwords) if len(doc) > 1])
    return nlp, lambda doc: spacy.util.filter_spans(matcher(doc, as_spans=True))


def phrase_matcher(path, headwords):
    (nlp, match), texts = _phrase_matcher(lines_of(headwords)), lines_of(path)
    return timed(lambda: sum(len(match(doc)) for doc in nlp.pipe(texts)))


def _mwe_tokenizer(headwords):
    from nltk.tokenize import MWETokenizer

    return MWETokenizer([WORD.findall(headword.lower()) for headword in headwords], "\t")


def mwe_tokenizer(path, headwords):
    tokenizer, texts = _mwe_tokenizer(lines_of(headwords)), lines_of(path)
    return timed(lambda: [tokenizer.tokenize(WORD.findall(text.lower())) for text in texts])


def headwords_of(tagger):
    """Those of the model's corpus and of its dictionary."""
    dictionary = tagger.model.dictionaries.get("en")
    seen = tagger.model.headwords["en"].entries.values()
    return sorted({*seen, *(dictionary.headwords if dictionary else ())})


def scores(gold, tagger):
    """The MWE-based F of the tagger and of the two look-ups, all given the corpus's bare words."""
    from spacy.tokens import Doc

    headwords = headwords_of(tagger)
    (nlp, match), tokenizer = _phrase_matcher(headwords), _mwe_tokenizer(headwords)

    def matched(forms):
        return [range(span.start, span.end) for span in match(Doc(nlp.vocab, forms))]

    def merged(forms):
        end = 0
        for token in tokenizer.tokenize([form.lower() for form in forms]):
            start, end = end, end + token.count("\t") + 1
            if end - start > 1:
                yield range(start, end)

    bare = [phraseme.Sentence.from_words(sentence.forms) for sentence in gold]
    found = {"ours": tagger.tag(bare)}
    for name, find in ("phrase_matcher", matched), ("mwe_tokenizer", merged):
        found[name] = [s.with_mwes(Mwe(tuple(w), "MWE") for w in find(list(s.forms))) for s in bare]
    return {name: phraseme.evaluate(gold, own).mwe.f for name, own in found.items()}


if __name__ == "__main__":
    print(globals()[sys.argv[1]](*sys.argv[2:]))
