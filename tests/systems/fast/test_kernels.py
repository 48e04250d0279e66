"""Each dense array routine beside a twin that does the same in plain loops."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from phraseme import Sentence
from phraseme.decoding import stack
from phraseme.systems.fast.features.links import UNLINKED
from phraseme.systems.fast.features.vocabulary import Vocabulary
from phraseme.systems.fast.features.words import arrange
from phraseme.systems.fast.propose.index import Index
from phraseme.systems.fast.propose.linked import linked_sets
from phraseme.systems.fast.propose.listed import NO_MATCHES
from phraseme.systems.fast.propose.proposals import propose
from phraseme.systems.fast.propose.seen import SeenExpressions
from phraseme.systems.fast.score.inputs import Numbers, plain_numbers

FORMS = ["a", "bb", "ccc", "Dd", ","]
VOCABULARY = Vocabulary.learn([Sentence.from_words(FORMS[:i] * 3) for i in (1, 2, 3)], "und", {})
REACH = 5

phrases = st.lists(st.sampled_from(FORMS), min_size=1, max_size=4)
# A run of other words puts some matches out of reach.
chunks = st.lists(phrases | st.just(["x"] * 28), min_size=1, max_size=4)
batches = st.lists(chunks.map(lambda parts: [w for p in parts for w in p]), min_size=1, max_size=3)


def arranged(batch):
    return arrange([*map(Sentence.from_words, batch)], VOCABULARY, parsed=False, names=True)


def random_links(length, seed):
    links = np.random.default_rng(seed).normal(size=(REACH + 2, length)).astype(np.float32)
    links[np.add.outer(range(REACH + 2), range(length)) >= length] = links[-1] = UNLINKED
    return links


def link(links, one, other):
    return links[abs(one - other), min(one, other)] if abs(one - other) <= REACH else UNLINKED


def slow_matches(entry, rarest, keys, words):
    for origin in (p for p, key in enumerate(keys) if key == entry[rarest]):
        choices = []
        for column, member in enumerate(entry):
            target = origin + column - rarest
            near = range(words.opening[origin], words.closing[origin])
            places = [p for p in near if keys[p] == member]
            sides = [p for p in places if p < target][-1:] + [p for p in places if p >= target][:1]
            sides = [origin] if column == rarest else [p for p in sides if p != origin]
            if not sides:
                break
            tightest = min(sides, key=lambda p: (abs(p - target), p * (origin - target)))
            choices.append((tightest, sides[0], sides[-1]))
        else:
            yield from (
                match for match in zip(*choices, strict=True) if len({*match}) == len(entry)
            )


@given(batches, st.lists(phrases, min_size=1, max_size=5))
def test_the_index_finds_the_tightest_match_and_one_to_each_side(batch, expressions):
    words, entries = arranged(batch), [VOCABULARY.attributes(e)[0].tolist() for e in expressions]
    index = Index.build(entries, {})
    found = index.match(words["form"], words)
    rows = zip(found.entries.tolist(), found.words.tolist(), strict=True)
    assert {(entry, tuple(p for p in row if p >= 0)) for entry, row in rows} == {
        (number, match)
        for number, entry in enumerate(entries)
        for match in slow_matches(entry, int(index.rarest[number]), words["form"].tolist(), words)
    }


@given(st.integers(1, 9), st.integers(0, 999), st.floats(-3, 1, width=32))
def test_linked_sets_are_the_cliques_along_each_words_best_links(length, seed, least):
    links = random_links(length, seed)

    def best_partners(word):
        return sorted(range(word + 1, length), key=lambda other: -link(links, word, other))[:4]

    cliques = [(word,) for word in range(length) if link(links, word, word) >= least]
    for size in range(2, 6):
        cliques += [
            members
            for members in combinations(range(length), size)
            if all(link(links, *pair) >= least for pair in combinations(members, 2))
            and all(members[i + 1] in best_partners(members[i]) for i in range(size - 1))
        ]
    found = [tuple(row) for sets in linked_sets(links, least) for row in sets.tolist()]
    assert sorted(found) == sorted(cliques)


def slow_numbers(members, words, links):
    frequency, length, capital = (words[n].tolist() for n in ("frequency", "length", "capital"))
    first, last = members[0], members[-1]
    inner = [link(links, *pair) for pair in combinations(members, 2)] or [links[0, first]]
    others = [p for p in range(len(words)) if p not in members]
    outer = [max(link(links, member, p) for p in others) for member in members]
    anchor = max(members, key=frequency.__getitem__)
    other = min((p for p in members if p != anchor), key=frequency.__getitem__, default=anchor)
    return {
        "weakest_link": min(inner),
        "listed_fit": 0,
        "strongest_link": max(inner),
        "strongest_outer_link": max(outer),
        "weakest_outer_link": min(outer),
        "link_margin": min(inner) - max(outer),
        "size": len(members),
        "gap": last - first + 1 - len(members),
        "distance": other - anchor,
        "breaks": sum(words["punctuation"][first + 1 : last + 1].tolist()),
        "anchor_frequency": frequency[anchor],
        "other_frequency": frequency[other],
        "anchor_length": length[anchor],
        "other_length": length[other],
        "capitals": sum(capital[p] for p in members) / len(members),
        "capitals_around": capital[first - 1] + capital[last + 1],
        "seen": 0,
        "seen_by_stem": 0,
        "subtrees": 0,
    }


@given(batches, st.integers(0, 999), st.data())
def test_plain_numbers_are_what_their_names_say(batch, seed, data):
    words = arranged(batch)
    positions = st.sets(st.integers(1, len(batch[0])), min_size=1, max_size=4).map(sorted)
    sets = data.draw(st.lists(positions, min_size=1, max_size=4))
    links = random_links(len(words), seed)
    nothing = propose(words, links, np.inf, SeenExpressions.learn([], {}, np.zeros(0)), NO_MATCHES)
    proposals, _ = nothing.including(stack([np.array([members]) for members in sets]))
    numbers = plain_numbers(words, links, proposals, proposals.terms(words, None))
    for members, column in zip(sets, numbers.T.tolist(), strict=True):
        expected = slow_numbers(members, words, links)
        assert Numbers(*column)._asdict() == pytest.approx(expected, abs=1e-5)
