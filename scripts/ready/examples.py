"""Matches whose truth is known: from the model's labels, and from people's in the corpora."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from phraseme import Sentence
from phraseme.categories import is_verbal
from phraseme.lexicon.entries import identity
from phraseme.lexicon.fit import Fit
from phraseme.lexicon.morphology import Morphology
from phraseme.reproduce.data import letters
from scripts.ready import texts
from scripts.ready.lexicon import Lexicon, Words, located, matches
from scripts.ready.recipe import HERE, Recipe
from scripts.ready.review import place

_MOST_SENTENCES = 20_000
_HELD_OUT = 10
_OVERLAP = 0.6


@dataclass(frozen=True)
class Examples:
    source: str
    """labels, held out, target, treebank, verbal or all: who judged, and what they marked."""
    fit: Fit
    by_fit: np.ndarray
    labels: np.ndarray


Judge = Callable[[Sentence, tuple[int, ...], int], bool | None]
"""From a sentence, a match's words and its entry to its truth, if that is known."""


def examples_of(recipe: Recipe, words: Words, lexicon: Lexicon) -> list[Examples]:
    morphology = Morphology(**words.morphology)

    def judged(source: str, sentences: Sequence[Sentence], judge: Judge) -> list[Examples]:
        stride = 1 + len(sentences) // _MOST_SENTENCES if source != "target" else 1
        return list(_judged(source, lexicon, morphology, sentences[::stride], judge))

    labelled, judge = _model_labels(recipe, words, lexicon)
    found = judged("held out", labelled[::_HELD_OUT], judge)
    found += judged("labels", [s for at, s in enumerate(labelled) if at % _HELD_OUT], judge)
    for sentences in recipe.corpora.values():
        categories = {mwe.category.partition(".")[0] for s in sentences for mwe in s.mwes}
        marks_all = sum(not is_verbal(c) and c not in ("LVC", "VPC") for c in categories) > 2
        judge = _corpus_judge(lexicon, morphology, None if marks_all else categories)
        found += judged("all" if marks_all else "verbal", sentences, judge)
    for name in (*texts.treebanks(recipe.data, recipe.language), *recipe.judges):
        sentences = [
            s for s in texts.annotated(recipe.data, name) if letters(s) not in recipe.held_out
        ]
        if name.startswith("targets/"):
            found += judged("target", sentences, _target_judge)
        else:
            own = judged("treebank", sentences, _corpus_judge(lexicon, morphology, None))
            found += _of_marked_entries(own)
    return found


def _judged(source, lexicon, morphology, sentences, judge: Judge) -> Iterator[Examples]:
    """Of an entry's matches between the same two words, the best-fitting stands for all."""
    for batch, fit, by_fit in matches(lexicon.dictionary, morphology, sentences):
        order = np.argsort(-by_fit, kind="stable")
        fit, by_fit = fit[order], by_fit[order]
        rows, labels, taken = [], [], set()
        for row, (entry, (sentence, own)) in enumerate(
            zip(fit.entries.tolist(), located(batch, fit), strict=True)
        ):
            key = id(sentence), entry, own[0], own[-1]
            if key not in taken and (label := judge(sentence, own, entry)) is not None:
                taken.add(key)
                rows.append(row)
                labels.append(label)
        if rows:
            yield Examples(source, fit[np.array(rows)], by_fit[rows], np.array(labels))


def _model_labels(recipe: Recipe, words: Words, lexicon: Lexicon) -> tuple[list[Sentence], Judge]:
    labels, usable = {}, recipe.text_files
    for name, line, start, end, headword, mark in texts.table(
        HERE / "labels" / f"{recipe.language}.tsv"
    ):
        if name in usable and (entry := lexicon.ids.get(identity(headword))) is not None:
            labels[name, int(line), int(start), int(end), entry] = mark == "y"
    sentences = [
        words.splitter.sentence(texts.lines(recipe.data, name)[line - 1], origin=(name, line))
        for name, line in sorted({key[:2] for key in labels})
    ]
    sentences = [sentence for sentence in sentences if letters(sentence) not in recipe.held_out]
    return sentences, lambda sentence, own, entry: labels.get((*place(sentence, own), entry))


def _corpus_judge(lexicon: Lexicon, morphology: Morphology, marked: set[str] | None) -> Judge:
    """``marked`` are the kinds that the corpus has, if not all. A near miss is not judged."""
    free = {
        *morphology.profile.articles,
        *morphology.profile.possessives,
        *morphology.profile.prepositions,
    }

    def judge(sentence: Sentence, own: tuple[int, ...], entry: int) -> bool | None:
        if (
            marked is not None
            and lexicon.dictionary.categories[entry].partition(".")[0] not in marked
        ):
            return None
        ours = set(own)
        near = [
            set(mwe.words)
            for mwe in sentence.mwes
            if len(ours & set(mwe.words)) >= min(2, len(own))
        ]
        if any(
            all(free.issuperset(morphology.parts(sentence.forms[w])) for w in ours ^ theirs)
            for theirs in near
        ):
            return True
        # A corpus that has the shorter MWE speaks against the longer.
        return None if any(not theirs < ours for theirs in near) else False

    return judge


def _target_judge(sentence: Sentence, own: tuple[int, ...], entry: int) -> bool | None:
    label = sentence.source.comment("label")
    target = {int(word) - 1 for word in sentence.source.comment("target_ids").split(",")}
    shared, joint = (
        sum(len(sentence.forms[w]) for w in ws) for ws in (target & {*own}, target | {*own})
    )
    return (
        label == "idiomatic"
        if label in ("idiomatic", "literal") and shared >= _OVERLAP * joint
        else None
    )


def _of_marked_entries(groups: Iterable[Examples]) -> list[Examples]:
    """A corpus that marks only some expressions judges only the entries that it has marked."""
    marked = np.concatenate([[], *(group.fit.entries[group.labels] for group in groups)])
    rows = (np.isin(group.fit.entries, marked) for group in groups)
    return [
        Examples(g.source, g.fit[r], g.by_fit[r], g.labels[r])
        for g, r in zip(groups, rows, strict=True)
        if r.any()
    ]
