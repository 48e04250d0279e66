"""Splitting text into words as a training corpus splits them. `text.learning` finds the splits."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

import regex

from phraseme.corpus import Passage, Sentence, Span, Spans
from phraseme.languages.profile import profile
from phraseme.text.lemmas import fold, is_word, lemmatizer
from phraseme.text.memo import memoised

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
"""Scripts that are written without spaces between words."""

_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}\u200c\u200d\u00ad]--[{UNSPACED}ʼ]]"
_PIECE = regex.compile(
    rf"(?V1)(?P<unspaced>[{UNSPACED}][{UNSPACED}\p{{M}}]*)"
    rf"|(?i:https?://|www\.)\S{{0,2000}}[\w/]"
    rf"|(?:\d+[.,:](?=\d))*+{_LETTER}+|(?P<mark>[.\-!?])(?P=mark)*|\X"
)
_IS_UNSPACED = regex.compile(f"[{UNSPACED}]")
_CHARACTER = regex.compile(r"\X")
_SPACE = regex.compile(r"[\s\x1c-\x1f\ufeff\u200b]")
_BROKEN = regex.compile(r"\b(\p{L}{1,40})(-[ \t]*\r?\n[ \t]*)(\p{Ll}{1,40})")
_HYPHEN_AT_END = re.compile(r"-[ \t]*\r?\n")
_CHUNK = re.compile(r"(?:^| )( *[^ ]+)")
"""With all but one of the spaces before it."""
_UNUSUAL = re.compile("[^\0-\u0dff]|ʼ")
"""A letter that is an apostrophe, or anything from Thai on, the first unspaced script."""
_ENDING_MARKS = frozenset(",;:.!?)")
_LONGEST_PREFIX = 3
"""The lemma dictionaries have both *re-search* and *research*; the text most likely had one."""
_SOFT_HYPHEN = "\u00ad"
_JOINERS = frozenset("'-.&/_@·״׳\"")
"""Marks that some corpora keep inside a word."""
_QUOTES = "'", '"'
_SPEECH = regex.compile(r"-\p{Lu}")
"""A hyphen for a dash, which opens a speaker's turn."""

LONGEST_ENDING = 7
_LONGEST_UNSPACED = 12

Cut = tuple[tuple[str, ...], tuple[int, ...]]
"""Words, and the steps to each one's start and end from the offset before.

They begin before a space, so "it," has the steps 1, 2, 0, 1, and a running sum gives offsets.
"""


def pieces(chunk: str) -> list[Span]:
    """The runs of letters, and the marks, in text that has no spaces."""
    if chunk[-1:] in _ENDING_MARKS and _is_plain(chunk[:-1]):
        return [(0, len(chunk) - 1), (len(chunk) - 1, len(chunk))]
    return [found.span() for found in _PIECE.finditer(chunk)]


def _is_plain(text: str) -> bool:
    """Whether it is one run of letters, where that can be told without `_PIECE`."""
    return text.isalpha() and (text.isascii() or not _UNUSUAL.search(text))


def is_unspaced(text: str) -> bool:
    return bool(_IS_UNSPACED.match(text))


def contexts(folded: list[str], at: int) -> list[str]:
    """What decides whether a word ends before piece ``at``, most telling first.

    The decision is made at a joining mark, from the pieces on its two sides. It is empty where
    there is no such mark, and a word always ends.
    """
    mark = at if folded[at] in _JOINERS else at - 1
    neighbour = folded[at - 1] if mark == at else folded[at]
    if folded[mark] not in _JOINERS or not neighbour[:1].isalnum():
        return []
    left = _side(folded[mark - 1]) if mark else ""
    right = _side(folded[mark + 1]) if mark + 1 < len(folded) else ""
    any_left = left if left in ("", "0") else "*"
    any_right = right if right in ("", "0") else "*"
    middle = f"|{folded[mark]}" if mark == at else f"{folded[mark]}|"
    sides = [(left, right), (any_left, right), (left, any_right), (any_left, any_right)]
    if folded[mark] in _QUOTES and not (left and right):
        # Some corpora leave quotation marks on words. Only an elision is to be learnt: po', 'tis.
        sides = sides[: folded[mark] == "'"]
    return [f"{a} {middle} {b}" for a, b in dict.fromkeys(sides)]


def _side(piece: str) -> str:
    return "0" if piece[:1].isdigit() else piece if piece[:1].isalnum() else ""


def joins_by_default(context: str) -> bool:
    """With no corpus to go by, a hyphen or an apostrophe between letters stays in the word."""
    left, middle, right = context.split(" ")
    return bool(left and right) and middle.strip("|") in "'-"


@dataclass(frozen=True, kw_only=True)
class Splitter:
    language: str = "und"
    joins: Mapping[str, bool] = field(default_factory=dict)
    """Whether the pieces in a context stay together."""
    contractions: Mapping[str, list[str]] = field(default_factory=dict)
    """Written tokens and their words: du is de and le. An empty list keeps a token whole."""
    endings: Mapping[str, list[str]] = field(default_factory=dict)
    """The same for the end of a token: ermi is er and mi. The first word continues the stem."""
    hosts: Mapping[str, int] = field(default_factory=dict)
    clitics: Sequence[str] = ()
    """Any word that was seen with one clitic may take another: render, from renderlo, with mi."""
    unspaced: Mapping[str, int] = field(default_factory=dict)
    """The words of scripts without spaces, with their counts."""

    @classmethod
    def of(cls, language: str) -> Splitter:
        """With no corpus to learn from, the profile's elided forms are words: l', 's."""
        elided = profile(language).contractions
        joins = {f"{form[:-1]} '| *": False for form in elided if form.endswith("'")}
        joins |= {f"* |' {form[1:]}": False for form in elided if form.startswith("'")}
        return cls(language=language, joins=joins)

    @cached_property
    def _cached(self) -> Callable[[str], Cut]:
        return memoised(self.cut)

    @cached_property
    def _last_letters(self) -> frozenset[str]:
        return frozenset(ending[-2:] for ending in self.endings)

    @cached_property
    def _clitics(self) -> tuple[str, ...]:
        return tuple(self.clitics)

    @cached_property
    def _log_total(self) -> float:
        return math.log(sum(self.unspaced.values()) + 1)

    @cached_property
    def _contracted(self) -> dict[tuple[str, ...], str]:
        """Only tokens that change their words' letters: "a lot" is not to be written "alot"."""
        changed = ((t, w) for t, w in reversed(list(self.contractions.items())) if "".join(w) != t)
        return {
            tuple(words): token for token, words in changed if len(token) <= len("".join(words))
        }

    def sentence(
        self, text: str, start: int = 0, origin: tuple[str, int] = ("<text>", 1)
    ) -> Sentence:
        """The words of one sentence, which begins at offset ``start`` of the input."""
        spaced = text.strip()
        first, is_mended = start + len(text) - len(text.lstrip()), False
        if not spaced.isprintable():
            if _HYPHEN_AT_END.search(spaced):
                spaced = _BROKEN.sub(self._mended, spaced)
                is_mended = spaced.count(_SOFT_HYPHEN) > text.count(_SOFT_HYPHEN)
            spaced = spaced.replace("\n", " ").replace("\r", " ")
            spaced = spaced if spaced.isprintable() else _SPACE.sub(" ", spaced)
            first += len(spaced) - len(spaced.lstrip())
            spaced = spaced.strip()
        if not spaced:
            return Sentence([], Passage("", start, []), (), False, origin)
        chunks = _CHUNK.findall(spaced) if "  " in spaced else spaced.split(" ")
        forms: list[str] = []
        steps: list[int] = []
        for words, own in map(self._cached, chunks):
            forms += words
            steps += own
        if is_mended:
            forms = [form.replace(_SOFT_HYPHEN, "") or form for form in forms]
        steps[0] += first - 1
        edges = list(accumulate(steps))
        passage = Passage(text[first - start : edges[-1] - start], first, Spans(edges))
        return Sentence(forms, passage, (), False, origin)

    def _mended(self, broken: regex.Match[str]) -> str:
        """A word that was broken at a line's end is one, with its break as soft hyphens."""
        head, gap, tail = broken.groups()
        word, compound = (fold(head + mark + tail, self.language) for mark in ("", "-"))
        is_compound = len(head) > _LONGEST_PREFIX and is_word(compound, self.language)
        is_one = not is_compound and lemmatizer(self.language)(word) is not None
        return head + _SOFT_HYPHEN * len(gap) + tail if is_one else broken[0]

    def join(self, words: Sequence[str]) -> str:
        """Write words as the language does: de le is du, and s' agir is s'agir."""
        tokens: list[str] = []
        for at, word in enumerate(words, 1):
            is_article = at < len(words) and word in profile(self.language).articles
            before = tokens[-1] if tokens else ""
            if token := self._contracted.get((before, word)):
                tokens[-1] = token
            elif before and self._touch(before, word, is_article):
                tokens[-1] += word
            else:
                tokens.append(word)
        return " ".join(tokens)

    def _touch(self, before: str, word: str, is_article: bool) -> bool:
        if before.endswith(("'", "-")) or word.startswith(("'", "-")) or is_unspaced(word):
            return True
        whole = before + word
        return (
            not is_article
            and whole not in self.contractions
            and self.expand(whole) == [before, word]
        )

    def cut(self, spaced: str) -> Cut:
        """The words of a chunk. Those of one written token share its offsets."""
        if _is_plain(spaced):
            words, size = self.expand(spaced), len(spaced)
            return tuple(words), (1, size) + (-size, size) * (len(words) - 1)
        chunk = spaced.lstrip(" ")
        forms: list[str] = []
        steps: list[int] = []
        reached = len(chunk) - len(spaced) - 1
        for start, end in self.tokens(chunk):
            # A word before a mark has mostly been met without one.
            token = chunk[start:end]
            for word in self._cached(token)[0] if _is_plain(token) else self.expand(token):
                forms.append(word)
                steps += start - reached, end - start
                reached = end
        return tuple(forms), tuple(steps)

    def tokens(self, chunk: str) -> list[Span]:
        spans = pieces(chunk)
        has_unspaced = _UNUSUAL.search(chunk) and _IS_UNSPACED.search(chunk)
        if not has_unspaced and _JOINERS.isdisjoint(fold(chunk, self.language)):
            return spans
        folded = [fold(chunk[a:b], self.language) for a, b in spans]
        unspaced = list(map(is_unspaced, folded)) if has_unspaced else None
        tokens: list[Span] = []
        dashes = 1 if _SPEECH.match(chunk) else 0
        for at, (start, end) in enumerate(spans):
            if unspaced and unspaced[at]:
                tokens += self._segment(chunk, start, end)
            elif (
                at > dashes
                and self.joined(contexts(folded, at))
                and not (unspaced and unspaced[at - 1])
            ):
                tokens[-1] = tokens[-1][0], end
            else:
                tokens.append((start, end))
        return tokens

    def joined(self, keys: list[str]) -> bool:
        for key in keys:
            if key in self.joins:
                return self.joins[key]
        return bool(keys) and joins_by_default(keys[-1])

    def expand(self, token: str) -> list[str]:
        if not (self.contractions or self.endings or self.clitics):
            return [token]
        folded = fold(token, self.language)
        words = self.contractions.get(folded)
        if words is None and folded[-2:] in self._last_letters:
            for size in range(min(LONGEST_ENDING, len(folded) - 1), 1, -1):
                if (words := self.endings.get(folded[-size:])) is not None:
                    words = words and [folded[:-size] + words[0], *words[1:]]
                    break
        for clitic in self.clitics if words is None and folded.endswith(self._clitics) else ():
            if folded.endswith(clitic) and folded[: -len(clitic)] in self.hosts:
                words = [folded[: -len(clitic)], clitic]
        if words and (folded in self.contractions or self._is_host(words[0], folded)):
            return _spelled_like(token, folded, words)
        return [token]

    def _is_host(self, host: str, token: str) -> bool:
        """*puse* ends as *quejarse* does, but *pu* is neither a word nor its lemma's start."""
        lemmatize = lemmatizer(self.language)
        lemma = lemmatize(token)
        return (
            not lemma
            or not host.isalpha()
            or lemma.startswith(host)
            or lemma.startswith(lemmatize(host) or "?")
        )

    def _segment(self, chunk: str, start: int, end: int) -> Iterator[Span]:
        """The most probable sequence of known words; an unknown character stands alone."""
        edges = [start, *(found.end() for found in _CHARACTER.finditer(chunk, start, end))]
        best = [(0.0, 0)] * len(edges)
        for i in range(len(edges) - 2, -1, -1):
            options = []
            for j in range(i + 1, min(i + _LONGEST_UNSPACED + 1, len(edges))):
                if count := self.unspaced.get(chunk[edges[i] : edges[j]], 0.5 * (j == i + 1)):
                    options.append((best[j][0] + math.log(count) - self._log_total, j))
            best[i] = max(options)
        i = 0
        while i < len(edges) - 1:
            yield edges[i], edges[best[i][1]]
            i = best[i][1]


def _spelled_like(token: str, folded: str, words: list[str]) -> list[str]:
    """Give the words the token's own letters where they have them, and its capitals elsewhere."""
    if len(token) == len(folded) and "".join(words) == folded:
        ends = [sum(map(len, words[: i + 1])) for i in range(len(words))]
        return [token[end - len(word) : end] for word, end in zip(words, ends, strict=True)]
    if token.isupper() and len(token) > 1:
        return [word.upper() for word in words]
    return [words[0].capitalize(), *words[1:]] if token[0].isupper() else words
