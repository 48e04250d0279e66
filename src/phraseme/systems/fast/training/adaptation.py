"""Teaching a trained model some more sentences, without its old corpus.

The trees weigh kinds of evidence and know no word, so they stay. What they read moves: the new
expressions are added to the seen ones, the new counts to the old, and the linear models learn on.
What the trees then still get wrong is corrected, expression by expression.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from phraseme.arrays import Ints
from phraseme.categories import UNCATEGORISED, is_verbal
from phraseme.corpus import Sentence
from phraseme.decoding import stack
from phraseme.systems.fast.features.words import Words, arrange
from phraseme.systems.fast.language import Language, has_columns
from phraseme.systems.fast.propose.proposals import Proposals, match_listed, propose
from phraseme.systems.fast.propose.seen import LONGEST, SeenExpressions
from phraseme.systems.fast.score.counts import Counts
from phraseme.systems.fast.score.inputs import plain_numbers
from phraseme.systems.fast.score.naming import movable_categories
from phraseme.systems.fast.score.scorer import Scorer
from phraseme.systems.fast.training.folds import split
from phraseme.systems.fast.training.linear import correct
from phraseme.systems.fast.training.links import LinkTrainer
from phraseme.systems.fast.training.scorer import fit_categories, widest_gaps

_NEW_LINK_WEIGHT = 0.3
"""At full weight, the linker comes to join more words in every kind of text."""


def adapt_language(model: Language, sentences: Sequence[Sentence], seed: int) -> Language:
    parsed = model.parsed and _adapt(model.parsed, model, sentences, seed)
    return replace(
        model, words_only=_adapt(model.words_only, model, sentences, seed), parsed=parsed
    )


def _adapt(scorer: Scorer, model: Language, sentences: Sequence[Sentence], seed: int) -> Scorer:
    old = scorer.categoriser
    if UNCATEGORISED not in old.names and not all(map(is_verbal, old.names)):
        sentences = _categorised(sentences, scorer, model)
    added = sorted({mwe.category for s in sentences for mwe in s.mwes} - set(old.names))
    names, parsed = [*old.names, *added], bool(scorer.columns)
    [fold] = split(
        sentences, model.vocabulary, names, count=1, parsed=parsed, names=scorer.names, seed=seed
    )
    words, linker = fold.words, scorer.linker
    frequencies = Counter(words["lemma"].tolist() + words["stem"].tolist())
    seen = scorer.seen.plus(
        SeenExpressions.learn(fold.annotations, frequencies, widest_gaps(sentences, names))
    )
    proposals, rows = _with_gold(fold.gold, words, scorer, model, seen)
    terms = proposals.terms(words, model.listed)
    labels = np.bincount(rows, minlength=len(proposals)) > 0
    judged = labels | fold.judges(proposals.words, np.append(seen.categories, -1)[proposals.seen])
    keys = scorer.keys(words, terms)
    counts = scorer.counts.plus(Counts.learn(keys[:, judged], labels[judged]))
    # Sentences that lack this scorer's columns still show it their expressions.
    if all(has_columns(sentence, scorer.columns) for sentence in sentences):
        lighter = replace(fold, weights=fold.weights * _NEW_LINK_WEIGHT)
        linker = LinkTrainer([lighter], linker, seed).fit()
    gold_keys, starts = old.keys(words, terms[rows]), [*old.weights, *[None] * len(added)]
    categoriser = replace(
        old,
        names=names,
        weights=fit_categories([fold], gold_keys, starts, seed),
        movable=movable_categories(names, seen, counts),
    )
    # Where the old corpus has the expression too, the counts of both decide.
    new = judged & ~np.isin(proposals.seen, range(len(scorer.seen.categories)))
    scorer = replace(scorer, seen=seen, counts=counts, linker=linker, categoriser=categoriser)
    numbers = plain_numbers(words, linker.link(words), proposals, terms)
    chances = scorer.score(keys, numbers, proposals.words)
    own, labels, chances = scorer.own_keys(keys)[:, new], labels[new], chances[new]
    return replace(scorer, corrections=correct(scorer.corrections, own, labels, chances, seed))


def _categorised(sentences: Sequence[Sentence], scorer: Scorer, model: Language) -> list[Sentence]:
    """An MWE that has no category takes the model's guess, so as not to displace its categories."""
    words = arrange(sentences, model.vocabulary, parsed=bool(scorer.columns), names=scorer.names)
    placed = list(zip(sentences, words.starts.tolist(), strict=True))
    gold = stack([np.array([mwe.words[:LONGEST]]) + start for s, start in placed for mwe in s.mwes])
    proposals, rows = _with_gold(gold, words, scorer, model, scorer.seen)
    own = proposals[rows]
    verdict = scorer.categoriser(words, own, own.terms(words, model.listed), scorer.seen)
    guesses = (scorer.categoriser.names[guess] for guess in verdict.categories)
    return [
        replace(
            sentence,
            mwes=tuple(
                replace(mwe, category=guess) if mwe.category == UNCATEGORISED else mwe
                for mwe, guess in zip(sentence.mwes, guesses, strict=False)
            ),
        )
        for sentence in sentences
    ]


def _with_gold(
    gold: Ints, words: Words, scorer: Scorer, model: Language, seen: SeenExpressions
) -> tuple[Proposals, Ints]:
    """The proposals and any MWEs that they miss, with the row of each MWE.

    The old linker proposes: having never met these sentences, it errs as it will on others.
    """
    links, matches = scorer.linker.link(words), match_listed(model.listed, words)
    return propose(words, links, scorer.least_link, seen, matches).including(gold)
