"""Learning from a corpus how its text was split into words."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate, groupby, pairwise

from phraseme.corpus import Sentence
from phraseme.text.lemmas import fold, shared_length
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
    pairs = [words for token, words in usual.items() if len(words) == 2 and "".join(words) == token]
    tails = Counter(tail for _, tail in pairs if len(tail) > 1)
    clitics = sorted(tail for tail, hosts in tails.items() if hosts >= _LEAST_STEMS)
    hosts = Counter(host for host, tail in pairs if tail in clitics and len(host) > 4)
    splitter = replace(splitter, endings=_endings(usual), hosts=dict(hosts), clitics=clitics)
    exceptions = {
        token: list(words) if len(words) > 1 else []
        for token, words in usual.items()
        if tuple(splitter.expand(token)) != words
    }
    return replace(splitter, contractions=exceptions)


def _chunks(sentences: Sequence[Sentence], language: str) -> Iterator[tuple[_Token, ...]]:
    """What stands between spaces. Where a file does not say, the marks on a word's edges tell."""
    spaced = any(a[1] == b[0] for s in sentences[:200] for a, b in pairwise(s.passage.spans))
    folded = cache(lambda form: fold(form, language))
    for sentence in sentences:
        passage, forms = sentence.passage, [*map(folded, sentence.forms)]
        chunk: list[_Token] = []
        reached, at = -1, 0
        for span, group in groupby(passage.spans):
            size = len(list(group))
            written = forms[at] if size == 1 else folded(passage.quote([span]))
            if chunk and span[0] != reached and (spaced or not _leans(chunk[-1][0], written)):
                yield tuple(chunk)
                chunk = []
            if written and " " not in written:
                chunk.append((written, tuple(forms[at : at + size])))
            reached, at = span[1], at + size
        if chunk:
            yield tuple(chunk)


def _leans(before: str, after: str) -> bool:
    return before.endswith(("'", "-")) or after.startswith(("'", "-", "."))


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
    """Endings at which most of the tokens that have them are split in the same way."""
    votes: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for token, words in usual.items():
        shared = shared_length(token, words[0])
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
        if count >= _LEAST_STEMS and count > 0.6 * tokens[ending]
    }
