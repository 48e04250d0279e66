"""How far each word, as context, speaks for a figurative reading: *budget* does, *bucket* not.

A multilingual encoder gives each word a vector. One direction in that space is fitted to MAGPIE's
English labels, from the mean of the words around each idiom, and serves every language.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from phraseme.text.lemmas import lemma_key
from scripts.ready import texts

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_REACH = 15
_FUNCTION_WORDS = 60
_PENALTY = 15.0
_STEPS_PER_DEVIATION = 20


@cache
def _encoder():
    import torch
    from transformers import AutoModel, AutoTokenizer

    model = AutoModel.from_pretrained(ENCODER, dtype=torch.bfloat16)
    return AutoTokenizer.from_pretrained(ENCODER), model.eval().requires_grad_(False)


def embed(words: Sequence[str]) -> np.ndarray:
    """(words, width): each word's mean state when it is read alone, centred, of length 1."""
    tokenizer, model = _encoder()
    order = np.argsort([len(ids) for ids in tokenizer(list(words))["input_ids"]], kind="stable")
    vectors = np.zeros((len(words), model.config.hidden_size), np.float32)
    for rows in np.array_split(order, 1 + len(words) // 256):
        batch = tokenizer([words[row] for row in rows], padding=True, return_tensors="pt")
        states = model(**batch).last_hidden_state.float() * batch["attention_mask"][..., None]
        vectors[rows] = (states.sum(1) / batch["attention_mask"].sum(1, keepdim=True)).numpy()
    vectors -= vectors.mean(0)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def learn_direction(data: Path) -> np.ndarray:
    uses = []
    for sentence in texts.annotated(data, "targets/magpie-train"):
        label, cells = (sentence.source.comment(key) for key in ("label", "target_ids"))
        own = [int(cell) - 1 for cell in cells.split(",")]
        near = range(max(0, own[0] - _REACH), min(len(sentence.forms), own[-1] + _REACH))
        context = [
            (lemma_key(sentence.forms[at], "en"), 1 / (3 + min(abs(at - word) for word in own)))
            for at in near
            if at not in own and sentence.forms[at].isalpha()
        ]
        uses.append((context, label == "idiomatic", sentence.source.comment("target")))
    counts = Counter(word for context, _, _ in uses for word, _ in context)
    words = [word for word, count in counts.most_common()[_FUNCTION_WORDS:] if count > 1]
    vectors = dict(zip(words, embed(words), strict=True))
    means = np.zeros((len(uses), len(vectors[words[0]])))
    for mean, (context, _, _) in zip(means, uses, strict=True):
        known = [(vectors[word], weight) for word, weight in context if word in vectors]
        mean += sum(v * w for v, w in known) / (sum(w for _, w in known) + 0.3)
    labels = np.array([is_idiomatic for _, is_idiomatic, _ in uses], float)
    means -= means.mean(0)
    ridge = means.T @ means + _PENALTY * np.eye(means.shape[1])
    return np.linalg.solve(ridge, means.T @ (labels - labels.mean()))


def rate(lemmas: Sequence[str], direction: np.ndarray) -> dict[str, int]:
    """Whole numbers around 0; never 0 itself, which stands for a word with no rating."""
    along = embed(lemmas) @ direction
    steps = np.rint(along / along.std() * _STEPS_PER_DEVIATION).clip(-100, 100).astype(int)
    return dict(sorted(zip(lemmas, np.where(steps == 0, 1, steps).tolist(), strict=True)))
