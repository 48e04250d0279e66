"""What can be said of a word without its context. Each form is worked out once, then cached."""

import struct
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import orjson

from phraseme.arrays import Arrays, Hashes, hash_text, hash_texts, pack_text
from phraseme.corpus import Sentence
from phraseme.text.lemmas import fold, lemma_key, lemmatizer, shared_length, unaccented
from phraseme.text.memo import memoised

ATTRIBUTES = (
    "form",
    "lemma",
    "stem",  # the lemma's first letters, without accents
    "start",  # the first two letters
    "prefix",  # the first three
    "suffix",  # the last three
    "particle",  # what precedes a frequent lemma in this one: "an" in "anfangen"
    "base",  # that frequent lemma, or else this one
    "ending",  # what the form adds to its lemma, and what it drops
    "class",  # a frequent short word itself, else its last two letters
    "kind",  # a frequent lemma itself, else its last two letters
    "tag",  # the word's usual part of speech if that is known, else a coarse guess
    "asnoun",  # its class of meaning as a noun, and as a verb, if training was given such classes
    "asverb",
    "letters",  # the lemma's letters in any order: "an" + "fangen" equals "anfangen"
    "frequency",  # the remaining attributes are numbers, not hashes
    "length",
    "punctuation",
    "capital",
)

_PACK = struct.Struct(f"={len(ATTRIBUTES)}Q").pack
_PACK_ONE = struct.Struct("=Q").pack
_LETTERS = [hash_text(str(byte)) >> 16 for byte in range(256)]
_CLOSED_CLASS = 150
_RANKED = 4000
_LONGEST = 100


class Vocabulary:
    def __init__(
        self,
        *,
        language: str,
        ranked: Sequence[int],
        tags: Mapping[int, str],
        classes: Mapping[str, str],
    ) -> None:
        """``ranked`` lists the frequent lemmas, most frequent first. ``tags`` are by form.

        Both hold hashes, so that a saved model does not spell out the names in its corpus.
        """
        self.language, self.ranked, self.tags, self.classes = language, ranked, tags, classes
        self._ranks = {lemma: rank for rank, lemma in enumerate(ranked)}
        self._lemmatize = lemmatizer(language)
        self._cached = memoised(self._describe)
        self._cell = memoised(lambda c: _PACK_ONE(hash_text(fold(c, language))))

    @classmethod
    def learn(
        cls, sentences: Sequence[Sentence], language: str, classes: Mapping[str, str]
    ) -> Vocabulary:
        lemmas: Counter[str] = Counter()
        for form, count in Counter(form for s in sentences for form in s.forms).items():
            lemmas[lemma_key(form, language)] += count
        tagged = Counter(
            (fold(form, language), tag)
            for s in sentences
            for form, tag in zip(s.forms, s.column("UPOS") or (), strict=False)
        )
        # Words seen once get no tag, so that training meets untagged words as use does.
        usual = {form: tag for (form, tag), n in reversed(tagged.most_common()) if n > 1}
        ranked = [lemma for lemma, count in lemmas.most_common(_RANKED) if count > 2]
        return cls._from_words(language, ranked, usual, classes)

    @classmethod
    def _from_words(
        cls,
        language: str,
        ranked: Sequence[str],
        tags: Mapping[str, str],
        classes: Mapping[str, str],
    ) -> Vocabulary:
        hashed = dict(zip(hash_texts(tags), tags.values(), strict=True))
        return cls(language=language, ranked=[*hash_texts(ranked)], tags=hashed, classes=classes)

    def attributes(self, forms: Sequence[str]) -> Hashes:
        """(attributes, words). The empty form stands between sentences."""
        packed = np.frombuffer(b"".join(map(self._cached, forms)), np.uint64)
        return packed.reshape(-1, len(ATTRIBUTES)).T

    def hash_cells(self, cells: Iterable[str]) -> Hashes:
        return np.frombuffer(b"".join(map(self._cell, cells)), np.uint64)

    def _describe(self, written: str) -> bytes:
        written = written[:_LONGEST]
        folded = fold(written, self.language)
        listed = self._lemmatize(folded)
        form, lemma = folded.casefold(), (listed or folded).casefold()
        lemma_hash = hash_text(lemma)
        rank = self._ranks.get(lemma_hash, _RANKED)
        punctuation = not (form.isalpha() or any(map(str.isalnum, form)))
        shared = shared_length(form, lemma)
        # A capital in the dictionary marks a name, or a German noun, however the text spells it.
        mark = "?" if listed is None else "^" if listed[:1].isupper() else "-"
        if form[:1].isdigit():
            word_class = kind = guess = "0"
        elif punctuation:
            word_class, kind, guess = form[:1], form[:1], "."
        else:
            closed = rank < _CLOSED_CLASS
            word_class = form if closed and len(form) <= 5 else mark + form[-2:]
            kind = lemma if closed else mark + lemma[-2:]
            guess = "short" if closed and len(lemma) <= 3 else mark + lemma[-1:]
        usual = as_noun = as_verb = ""
        if lemma in self.classes:
            usual, as_noun, as_verb = f"{self.classes[lemma]}  ".split(" ")[:3]
        tag = self.tags.get(hash_text(folded)) or self.tags.get(lemma_hash) or usual or guess
        ending = f"{form[shared:][-4:]} {lemma[shared:][-4:]}"
        for cut in range(2, min(8, len(lemma) - 3)):
            if hash_text(lemma[cut:]) in self._ranks:
                break
        else:
            cut = 0
        texts = (
            form,
            lemma,
            unaccented(lemma)[:5],
            form[:2],
            form[:3],
            form[-3:],
            lemma[:cut],
            lemma[cut:],
        )
        return _PACK(
            *hash_texts((*texts, ending, word_class, kind, tag, as_noun, as_verb)),
            sum(map(_LETTERS.__getitem__, lemma.encode())),
            _RANKED - rank,
            len(form),
            punctuation,
            len(written) > 1 and written[0].isupper(),
        )

    def arrays(self) -> dict[str, Any]:
        tagged = sorted(self.tags)
        data = {"tags": [self.tags[form] for form in tagged], "classes": dict(self.classes)}
        return {
            "json": pack_text(orjson.dumps(data, option=orjson.OPT_SORT_KEYS).decode()),
            "ranked": np.array(self.ranked, np.uint64),
            "tagged": np.array(tagged, np.uint64),
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays, language: str) -> Vocabulary:
        data = orjson.loads(arrays["json"].tobytes())
        if "ranked" in data:  # Format 1 has the words in clear.
            return cls._from_words(language, **data)
        tags = dict(zip(arrays["tagged"].tolist(), data["tags"], strict=True))
        ranked = arrays["ranked"].tolist()
        return cls(language=language, ranked=ranked, tags=tags, classes=data["classes"])
