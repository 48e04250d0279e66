"""The sentences that a student learns from, each with what is known of it."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

import phraseme
from phraseme import Mwe, Sentence
from phraseme.categories import NAME, is_verbal
from phraseme.corpus import Table
from phraseme.lexicon.entries import identity
from phraseme.lexicon.morphology import WordClass
from phraseme.models.storage import Model
from phraseme.reproduce.data import letters
from phraseme.systems.scope import TARGET, Scope
from scripts.accurate.annotate import annotated, kept_for_scoring, post
from scripts.accurate.course import Lesson, Use
from scripts.ready import texts
from scripts.ready.__main__ import home
from scripts.ready.lexicon import located, matches
from scripts.ready.marked import read_marked
from scripts.ready.recipe import HERE, Recipe
from scripts.ready.review import place

USES = Path(__file__).with_name("uses")
POSTS = Path(__file__).with_name("posts.tsv")
_LONGEST = 70
_MATCH_CONTEXT, _IDIOM_CONTEXT, _CORPUS_CONTEXT = 7, 11, 9
"""How many words are kept on each side of what is labelled. Reading words is the whole cost."""
_HELD_MATCHES, _HELD_ANNOTATED = 10, 7
_VERBS = WordClass.AUXILIARY, WordClass.VERB, WordClass.VERB_OR_OTHER


@cache
def fast_model(folder: Path) -> Model:
    return phraseme.load(folder).model


def lesson(
    forms: Sequence[str],
    mwes: Sequence[Mwe] = (),
    uses: Sequence[Use] = (),
    *,
    cues: Sequence[bool] | None = None,
    context: int = _LONGEST,
) -> Lesson:
    """A pair with no mark is a negative if it has a cue. Without ``cues``, every word is one."""
    marked = [word for own in (*mwes, *uses) for word in own.words] or [0]
    start, end = max(0, min(marked) - context), max(marked) + 1 + context
    forms = tuple(forms[start:end])

    def moved(own: Mwe | Use) -> tuple[int, ...]:
        return tuple(word - start for word in own.words)

    members = np.ones(len(forms), np.bool_)
    return Lesson(
        forms,
        Table({"FORM": forms}),
        tuple(Mwe(moved(mwe), mwe.category) for mwe in mwes),
        corpus=0,
        scope=None if cues is None else Scope(TARGET, np.array(cues[start:end]), members),
        uses=[use._replace(words=moved(use)) for use in uses],
    )


def unmarked(forms: Sequence[str], uses: Sequence[Use] = (), context: int = _LONGEST) -> Lesson:
    return lesson(forms, (), uses, cues=[False] * len(forms), context=context)


def some(lessons: Sequence[Lesson], count: int, seed: int = 0) -> list[Lesson]:
    return random.Random(seed).sample(lessons, min(count, len(lessons)))


def short(lessons: Iterable[Lesson]) -> list[Lesson]:
    return [each for each in lessons if 1 < len(each.forms) <= _LONGEST]


def hard(matches: Sequence[Lesson]) -> list[Lesson]:
    """Those with a false match, which are few, and as many of the others."""
    false = [each for each in matches if not all(use.is_real for use in each.uses)]
    return false + some([m for m in matches if all(use.is_real for use in m.uses)], len(false))


def without_names(lessons: Iterable[Lesson]) -> list[Lesson]:
    return [replace(s, mwes=tuple(m for m in s.mwes if m.category != NAME)) for s in lessons]


def corpora(recipe: Recipe) -> tuple[list[Lesson], list[Lesson]]:
    """From the corpora that mark every kind of MWE, and from those that mark the verbal ones."""
    morphology, whole, verbal = fast_model(home(recipe)).morphology(recipe.language), [], []
    is_verb = cache(lambda form: morphology.class_of(form) in _VERBS)
    for sentences in recipe.corpora.values():
        if all(is_verbal(mwe.category) for s in sentences for mwe in s.mwes):
            verbal += [
                lesson(s.forms, s.mwes, cues=[*map(is_verb, s.forms)], context=_CORPUS_CONTEXT)
                for s in some([s for s in sentences if s.mwes], 3000)
            ]
        else:
            whole += [lesson(s.forms, s.mwes) for s in sentences]
    return short(whole), short(verbal)


def model_annotated(recipe: Recipe) -> tuple[list[Lesson], list[Sentence]]:
    """The sentences to learn from, and those that are held out to choose the joins on."""
    sentences = annotated(recipe, fast_model(home(recipe)).splitters[recipe.language])
    learnt = (lesson(s.forms, s.mwes) for at, s in enumerate(sentences) if at % _HELD_ANNOTATED)
    return short(learnt), sentences[::_HELD_ANNOTATED]


def labelled_matches(recipe: Recipe) -> tuple[list[Lesson], list[Lesson]]:
    """The model labels that `fast` learns from: those to learn from, and those held out."""
    language, model = recipe.language, fast_model(home(recipe))
    dictionary, usable, scored = (
        model.dictionaries[language],
        recipe.text_files,
        kept_for_scoring(recipe),
    )
    labels = {
        (name, int(line), int(start), int(end), identity(headword)): mark == "y"
        for name, line, start, end, headword, mark in texts.table(HERE / f"labels/{language}.tsv")
        if name in usable
    }
    sentences = [
        model.splitters[language].sentence(
            texts.lines(recipe.data, name)[at - 1], origin=(name, at)
        )
        for name, at in sorted({key[:2] for key in labels})
    ]
    uses = defaultdict(dict)
    for batch, fit, by_fit in matches(dictionary, model.morphology(language), sentences):
        fit = fit[np.argsort(-by_fit, kind="stable")]
        for entry, (sentence, words) in zip(fit.entries.tolist(), located(batch, fit), strict=True):
            key = *place(sentence, words), identity(dictionary.headwords[entry])
            if key in labels:
                uses[sentence.origin].setdefault(key, Use(words, labels[key]))
    learnt, held = [], []
    for at, sentence in enumerate(sentences):
        if (own := [*uses[sentence.origin].values()]) and letters(sentence) not in scored:
            if at % _HELD_MATCHES:
                learnt.append(unmarked(sentence.forms, own, _MATCH_CONTEXT))
            else:
                held.append(unmarked(sentence.forms, own))
    return short(learnt), held


def written_uses(recipe: Recipe) -> list[Lesson]:
    path, lessons = USES / f"{recipe.language}.txt", []
    splitter = fast_model(home(recipe)).splitters[recipe.language]
    for heading, text, marked in read_marked(path) if path.exists() else ():
        sentence = splitter.sentence(text, origin=(path.name, 1))
        spans = enumerate(sentence.passage.spans)
        if words := tuple(at for at, span in spans if not marked.isdisjoint(range(*span))):
            lessons.append(unmarked(sentence.forms, [Use(words, heading == "idiomatic", True)]))
    return short(lessons)


def written_posts(english: Recipe) -> list[Lesson]:
    """The corpora have no headlines, handles or names in lower case."""
    splitter = fast_model(home(english)).splitters["en"]
    posts = (post(text, "".join(answers), splitter) for text, *answers in texts.table(POSTS))
    return short(lesson(each.forms, each.mwes) for each in posts)


def magpie(data: Path) -> tuple[list[Lesson], list[Lesson]]:
    """The idiomatic uses and the literal ones. Each list takes one of every idiom in turn, so
    that its start has as many idioms as can be."""
    kinds = {"idiomatic": defaultdict(list), "literal": defaultdict(list)}
    for sentence in some(texts.annotated(data, "targets/magpie-train"), 10**6):
        label, idiom, ids = map(sentence.source.comment, ("label", "target", "target_ids"))
        use = Use(tuple(sorted(int(n) - 1 for n in ids.split(","))), label == "idiomatic", True)
        kinds[label][idiom].append(unmarked(sentence.forms, [use], _IDIOM_CONTEXT))

    def in_turn(idioms: dict[str, list[Lesson]]) -> list[Lesson]:
        ranked = [(rank, each) for own in idioms.values() for rank, each in enumerate(own)]
        return short(each for _, each in sorted(ranked, key=lambda pair: pair[0]))

    return in_turn(kinds["idiomatic"]), in_turn(kinds["literal"])
