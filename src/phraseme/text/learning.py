"""Learning from a corpus how its text was split into words."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby
from os.path import commonprefix

from phraseme.corpus import Sentence
from phraseme.text.lemmas import fold
from phraseme.text.words import LONGEST_ENDING, Splitter, contexts, is_unspaced, pieces

_Token = tuple[str, tuple[str, ...]]
"""A written token and its words."""

_LEAST_STEMS = 3
"""How many different tokens must split at an ending before it is tried on others."""


def learn_splitter(sentences: Sequence[Sentence], language: str) -> Splitter:
    chunks: Counter[tuple[_Token, ...]] = Counter()
    for _, group in groupby(sentences, lambda sentence: sentence.origin[0]):
        chunks.update(_chunks(list(group), language))
    unspaced: Counter[str] = Counter()
    for chunk, count in chunks.items():
        for _, words in chunk:
            unspaced.update({word: count for word in words if is_unspaced(word)})
    splitter = Splitter(language=language, joins=_joins(chunks), unspaced=dict(unspaced))
    readings: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for chunk, count in chunks.items():
        for token, words in _as_cut(chunk, splitter):
            readings[token][words] += count
    usual = {token: votes.most_common(1)[0][0] for token, votes in readings.items()}
    splitter = replace(splitter, endings=_endings(usual))
    exceptions = {
        token: list(words) if len(words) > 1 else []
        for token, words in usual.items()
        if tuple(splitter.expand(token)) != words
    }
    return replace(splitter, contractions=exceptions)


def _chunks(sentences: Sequence[Sentence], language: str) -> Iterator[tuple[_Token, ...]]:
    """What stands between spaces. Where a file does not say, marks on a word's edge tell."""
    folded = {form: fold(form, language) for form in {f for s in sentences for f in s.forms}}
    spaced = any(
        a[1] >= b[0] for s in sentences[:200] for a, b in zip(*(s.passage.spans[i:] for i in (0, 1)), strict=False)
    )
    for sentence in sentences:
        forms = [folded[form] for form in sentence.forms]
        tokens = _stated(sentence, forms, language) if spaced else _guessed(forms)
        chunk: list[_Token] = []
        for token, touches in tokens:
            if chunk and not touches:
                yield tuple(chunk)
                chunk = []
            if token[0] and " " not in token[0]:
                chunk.append(token)
        if chunk:
            yield tuple(chunk)


def _stated(sentence: Sentence, forms: list[str], language: str) -> Iterator[tuple[_Token, bool]]:
    """Each token, and whether it touches the one before."""
    passage, reached, at = sentence.passage, -1, 0
    for span, group in groupby(passage.spans):
        size = len(list(group))
        written = forms[at] if size == 1 else fold(passage.quote([span]), language)
        yield (written, tuple(forms[at : at + size])), span[0] == reached
        reached, at = span[1], at + size


def _guessed(forms: list[str]) -> Iterator[tuple[_Token, bool]]:
    for before, form in zip([" ", *forms], forms, strict=False):
        yield (form, (form,)), before.endswith(("'", "-")) or form.startswith(("'", "-", "."))


def _joins(chunks: Counter[tuple[_Token, ...]]) -> dict[str, bool]:
    """A decision list: a context is kept only where it overrules the more general ones."""
    evidence: list[tuple[list[str], bool, int]] = []
    for chunk, count in chunks.items():
        text = "".join(written for written, _ in chunk)
        if not text.isalpha():
            ends = set(accumulate(len(written) for written, _ in chunk))
            spans = pieces(text)
            parts = [text[start:end] for start, end in spans]
            for at in range(1, len(spans)):
                if keys := contexts(parts, at):
                    evidence.append((keys, spans[at][0] not in ends, count))
    joins: dict[str, bool] = {}
    splitter = Splitter(joins=joins)
    for level in (-1, -2, -3, -4):
        gains: dict[str, Counter[bool]] = defaultdict(Counter)
        for keys, joined, count in evidence:
            if len(keys) >= -level:
                before = splitter.joined(keys)
                # The most general context serves new words, so each kind of chunk has one vote.
                votes = 1 if level == -1 else count
                gains[keys[level]][not before] += votes if joined != before else -votes
                gains[keys[level]][before] += 0
        for key, gain in gains.items():
            verdict, margin = gain.most_common(1)[0]
            if margin > (0 if level == -1 or "*" not in key else 1):
                joins[key] = verdict
    return joins


def _as_cut(chunk: tuple[_Token, ...], splitter: Splitter) -> Iterable[_Token]:
    """The chunk's tokens as the splitter will see them: do and n't touch, and arrive as don't."""
    if len(chunk) == 1:
        return [] if is_unspaced(chunk[0][0]) else chunk
    text = "".join(written for written, _ in chunk)
    edges = [0, *accumulate(len(written) for written, _ in chunk)]
    return [
        (text[a:b], tuple(w for _, words in chunk[edges.index(a) : edges.index(b)] for w in words))
        for a, b in splitter.tokens(text)
        if a in edges and b in edges and not is_unspaced(text[a:b])
    ]


def _endings(usual: dict[str, tuple[str, ...]]) -> dict[str, list[str]]:
    """Endings at which nearly all the tokens that have them are split in the same way."""
    votes: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for token, words in usual.items():
        shared = len(commonprefix([token, words[0]]))
        for size in range(2, min(LONGEST_ENDING, len(token) - 1) + 1):
            if len(words) > 1 and (stem := len(token) - size) <= shared:
                votes[token[stem:]][words[0][stem:], *words[1:]] += 1
    tokens = Counter(
        token[-size:]
        for token in usual
        for size in range(2, min(LONGEST_ENDING, len(token) - 1) + 1)
        if token[-size:] in votes
    )
    best = {ending: ways.most_common(1)[0] for ending, ways in votes.items()}
    return {
        ending: list(words)
        for ending, (words, count) in sorted(best.items())
        if count >= _LEAST_STEMS and count >= 0.8 * tokens[ending]
    }
