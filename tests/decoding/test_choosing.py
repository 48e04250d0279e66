from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from samples import sentences, toy_corpus

from phraseme import Mwe, Sentence
from phraseme.decoding import Candidates, choose, decode


def test_choosing_allows_confident_overlap_but_no_nesting():
    words = np.array([[1, 2, -1], [1, 2, 3], [1, 5, -1], [2, 6, -1], [8, 9, -1]])
    assert choose(words, np.array([0.95, 0.9, 0.8, 0.5, 0.2]), 0.3).tolist() == [0, 2]


def test_each_candidate_has_its_own_threshold_unless_one_is_given():
    mwes = [[Mwe((0, 1), "VID", score=0.4)], [Mwe((0, 2), "VID", score=0.4)]]
    candidates = replace(Candidates.from_mwes(mwes, [2, 3]), thresholds=np.float32([0.5, 0.3]))
    assert candidates.words.tolist() == [[0, 1], [2, 4]]
    assert [*map(len, decode(candidates, [2, 3]))] == [0, 1]
    assert [*map(len, decode(candidates, [2, 3], 0.4))] == [1, 1]


@given(st.lists(sentences(), max_size=4))
def test_what_a_system_has_settled_comes_back_whole(batch):
    lengths = [len(sentence.forms) for sentence in batch]
    found = decode(Candidates.from_mwes([sentence.mwes for sentence in batch], lengths), lengths)
    for sentence, mwes in zip(batch, found, strict=True):
        assert sorted(m.words for m in mwes) == [m.words for m in sentence.mwes]


def test_positions_count_through_a_batch_that_is_only_partly_parsed(toy):
    gold = toy_corpus(20, seed=4)
    batch = [Sentence.from_words(s.forms) if i % 2 else s for i, s in enumerate(gold)]
    forms = [form for sentence in batch for form in sentence.forms]
    candidates = toy.model.system.candidates(batch, "en")
    sure = candidates.words[candidates.scores > 0.5].tolist()
    assert sorted(" ".join(forms[i] for i in row if i >= 0) for row in sure) == sorted(
        mwe.text for sentence in gold for mwe in sentence.mwes
    )
