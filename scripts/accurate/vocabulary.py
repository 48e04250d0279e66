"""Cutting an encoder's vocabulary down to the sub-words that some languages use."""

import json
import unicodedata
from collections import Counter
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer
from transformers import PreTrainedTokenizerFast

from phraseme.systems.neural.encoder import WordEncoder

_SCRIPTS = "LATIN ", "CYRILLIC "
_SIGNS = range(0x20, 0x100), range(0x300, 0x370), range(0x2010, 0x2060), range(0x20A0, 0x20C0)
"""ASCII and Latin-1, combining accents, general punctuation, and currencies."""


def trimmed(name: str, words: Counter[str], size: int, folder: Path) -> None:
    """Save the encoder with the ``size`` pieces that these words use most, for ``--encoder``.

    Special tokens and single characters are always among them, so that a rare word is spelt out.
    A word whose pieces are all kept gets the same vectors as before.
    """
    encoder = WordEncoder.pretrained(name, window=512)
    model, tokenizer = encoder.model, encoder.tokenizer
    backend = tokenizer.backend_tokenizer
    kept = _chosen(backend, words, size)
    numbers = {old: new for new, old in enumerate(kept)}

    table = model.get_input_embeddings()
    padding = numbers.get(table.padding_idx)
    model.set_input_embeddings(
        torch.nn.Embedding.from_pretrained(table.weight[kept], freeze=False, padding_idx=padding)
    )
    model.config.vocab_size, model.config.pad_token_id = len(kept), padding
    model.save_pretrained(folder)
    smaller = Tokenizer.from_str(json.dumps(_renumbered(json.loads(backend.to_str()), numbers)))
    PreTrainedTokenizerFast(
        tokenizer_object=smaller,
        model_max_length=tokenizer.model_max_length,
        **tokenizer.special_tokens_map,
    ).save_pretrained(folder)


def _chosen(tokenizer: Tokenizer, words: Counter[str], size: int) -> list[int]:
    """In their old order. Of pieces that are used alike, the earlier is the commoner elsewhere."""
    uses: Counter[int] = Counter()
    for word, count in words.items():
        for piece in tokenizer.encode(word, add_special_tokens=False).ids:
            uses[piece] += count
    vocabulary = tokenizer.get_vocab()
    needed = {number for piece, number in vocabulary.items() if _is_character(piece)}
    needed |= set(tokenizer.get_added_tokens_decoder())
    if len(needed) > size:
        raise ValueError(f"special tokens and characters need {len(needed)} pieces, not {size}")
    ranked = sorted(vocabulary.values(), key=lambda n: (n not in needed, -uses[n], n))
    return sorted(ranked[:size])


def _is_character(piece: str) -> bool:
    """With or without the mark of a word's start (Unigram) or of its inside (WordPiece)."""
    text = piece.removeprefix("▁").removeprefix("##")
    if len(text) != 1:
        return piece == "▁"
    return unicodedata.name(text, "").startswith(_SCRIPTS) or any(ord(text) in r for r in _SIGNS)


def _renumbered(stated: dict[str, Any], numbers: dict[int, int]) -> dict[str, Any]:
    """A ``tokenizer.json`` with only the pieces that have a new number."""
    model = stated["model"]
    if model["type"] == "Unigram":
        model["vocab"] = [model["vocab"][old] for old in numbers]
        model["unk_id"] = numbers[model["unk_id"]]
    elif model["type"] == "WordPiece":
        model["vocab"] = {p: numbers[old] for p, old in model["vocab"].items() if old in numbers}
    else:
        raise ValueError(f"only Unigram and WordPiece can be trimmed, not {model['type']}")
    for token in stated["added_tokens"]:
        token["id"] = numbers[token["id"]]
    for token in stated["post_processor"]["special_tokens"].values():
        token["ids"] = [numbers[old] for old in token["ids"]]
    return stated
