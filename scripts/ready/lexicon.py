"""A language's dictionary before it is scored: its entries, their index and their evidence."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from phraseme import Sentence
from phraseme.categories import LABELS, NAME, is_verbal
from phraseme.lexicon.dictionary import Dictionary
from phraseme.lexicon.entries import identity
from phraseme.lexicon.fit import Fit
from phraseme.lexicon.headwords import key_of_use
from phraseme.lexicon.members import EntryParser, Member, Role
from phraseme.lexicon.morphology import Morphology, WordClass
from phraseme.lexicon.parts import Analyser
from phraseme.lexicon.scorer import HOPELESS_FIT
from phraseme.text.learning import learn_splitter
from phraseme.text.lemmas import fold
from phraseme.text.words import Splitter
from scripts.ready import abstractness, english, texts
from scripts.ready.entries import Merged, Row, dictionary_rows, merge, signature
from scripts.ready.morphology import build_morphology, lemma_table
from scripts.ready.recipe import HERE, Recipe

STRUCK = 0
"""The verdict of a review on an entry that is no MWE. 1 to 3 say how surely a match is a use."""

_BATCH = 1500
_RATED_LEMMAS = 12_000
_TIGHT = 0.6
_GROUPS = {
    "wiktionary": ("wiktionary", "wikdict", "wikt2015", "words"),
    "monolingual": ("frwiktionary", "dewiktionary", "oewn", "softcatala", "opentaal", "propbank"),
    "corpus": ("corpus",),
}
_TAGS = "idiom", "only-reflexive", "reflexive", "mwe-in-english"


@dataclass(frozen=True)
class Words:
    """What is known of a language's words."""

    splitter: Splitter
    morphology: dict
    forms: Counter[str]
    """How often the text has each part."""
    keys: Counter[str]
    """The same for each form and lemma."""
    separable: list[str]
    """The lemma dictionary's verbs that start with a particle."""

    @cached_property
    def total(self) -> int:
        return self.forms.total()

    def parser(self) -> EntryParser:
        return EntryParser(Morphology(**self.morphology), self.splitter)


@dataclass(frozen=True)
class Lexicon:
    dictionary: Dictionary
    evidence: dict[str, np.ndarray]
    uses: np.ndarray
    """For each entry, the summed fit of its matches in the language's text."""
    ids: dict[str, int]
    """From the identity of each spelling that was merged into an entry."""
    kept: int
    """How many entries ship. Those after them are junk, which only training needs."""


def sample_sentences(recipe: Recipe, splitter: Splitter) -> Iterator[Sentence]:
    for name in recipe.text_files:
        for number, text in texts.sample(recipe.data, name):
            if (sentence := splitter.sentence(text, origin=(name, number))).forms:
                yield sentence


def learn_words(recipe: Recipe) -> Words:
    language, data = recipe.language, recipe.data
    corpus = [sentence for part in recipe.corpora.values() for sentence in part]
    splitter = learn_splitter(corpus, language) if corpus else Splitter.of(language)
    plain, forms = Morphology(language=language), Counter()
    written = Counter(form for s in sample_sentences(recipe, splitter) for form in s.forms)
    for form, count in written.items():
        forms.update(dict.fromkeys(plain.parts(form), count))
    listed = (row.expression for row in dictionary_rows(data, language) if row.source != "words")
    attested = forms + Counter(
        {fold(w, language): 1 for e in listed for w in e.split() if w.isalpha()}
    )
    # These corpora's tags are under the same terms as their MWEs.
    open_tags = [
        name for name in recipe.train if name.startswith(("streusle", "sequoia", "swedish"))
    ]
    tagged = [
        s for n in (*texts.treebanks(data, language), *open_tags) for s in texts.annotated(data, n)
    ]
    classes, irregular = {}, []
    if language == "en":
        classes = english.word_classes(english.read_wordnet(recipe.wordnet), recipe.wordnet)
        irregular = english.irregular_forms(recipe.wordnet)
    table = lemma_table(language)
    morphology = build_morphology(data, language, table, tagged, attested, classes, irregular)
    keys = Counter()
    for form, count in forms.items():
        keys.update(
            dict.fromkeys({form, *morphology.readings.get(form, [table.get(form, form)])}, count)
        )
    parser = EntryParser(morphology, splitter)
    lemmas = sorted(keys.keys() | morphology.verbs) if morphology.profile.separable else []
    separable = [
        w
        for w in lemmas
        if parser.morphology.separated(w) and morphology.is_verb(w) and w.isalpha()
    ]
    direction = replace(recipe, name="all").kept(
        "direction", lambda: abstractness.learn_direction(data)
    )
    lemmas = Counter()
    for form, count in forms.items():
        if form.isalpha() and morphology.classes.get(form, WordClass.NOUN) >= WordClass.VERB:
            lemmas[morphology.readings.get(form, [table.get(form, form)])[0]] += count
    rated = [
        lemma
        for lemma, count in lemmas.most_common(_RATED_LEMMAS)
        if count > 1 and lemma not in morphology.profile.auxiliaries
    ]
    morphology = replace(
        morphology, abstractness=abstractness.rate(rated, direction) if rated else {}
    )
    saved = {field.name: getattr(morphology, field.name) for field in fields(morphology)}
    return Words(replace(splitter), saved, forms, keys, separable)


def corpus_rows(recipe: Recipe) -> Iterator[Row]:
    """The unbroken non-verbal MWEs of the corpora, and the treebanks' fixed phrases."""
    language = recipe.language
    treebanks = (texts.annotated(recipe.data, n) for n in texts.treebanks(recipe.data, language))
    uses = Counter()
    for sentences in (*recipe.corpora.values(), *treebanks):
        for sentence in sentences:
            for mwe in sentence.mwes:
                is_fixed = mwe.category == "fixed" or (
                    mwe.category in LABELS and mwe.category != NAME
                )
                if is_fixed and not is_verbal(mwe.category) and not mwe.gap:
                    text = mwe.text[0].lower() + mwe.text[1:] if mwe.words[0] == 0 else mwe.text
                    uses[_citation(sentence, mwe, text), mwe.category] += 1
    for (expression, category), count in uses.most_common():
        if count > 1 or category in ("AdvID", "AdpID", "ConjID"):
            yield Row(expression, "corpus", "" if category == "fixed" else category)


def _citation(sentence: Sentence, mwe, text: str) -> str:
    """An MWE that ends inside a written token, as *près de* in *près du*, keeps its own word."""
    spans, last = sentence.passage.spans, mwe.words[-1]
    if last + 1 < len(spans) and spans[last] == spans[last + 1]:
        return " ".join([*text.split()[:-1], sentence.forms[last].lower()])
    return text


def reviews(language: str) -> dict[str, tuple[int, str, str, str]]:
    """By headword: the verdict, and any category, better headword and meaning."""
    rows = texts.table(HERE / "reviews" / f"{language}.tsv")
    return {row[0]: (int(row[1]), *[*row[2:], "", "", ""][:3]) for row in rows}


def build_lexicon(recipe: Recipe, words: Words) -> Lexicon:
    parser, reviewed = words.parser(), reviews(recipe.language)
    rows = [*dictionary_rows(recipe.data, recipe.language), *corpus_rows(recipe)]
    rows += [Row(lemma, "lemmas", "VID") for lemma in words.separable]
    renamed = {identity(old): new for old, (_, _, new, _) in reviewed.items() if new}
    rows = [
        Row(
            renamed.get(identity(r.expression), r.expression), r.source, r.category, r.tags, r.gloss
        )
        for r in rows
    ]
    for headword, (verdict, category, better, meaning) in reviewed.items():
        rows.append(Row(better or headword, "review", category, [str(verdict)], meaning))
    merged = merge(rows, parser, words.forms)
    seen = {
        key_of_use([s.forms[i] for i in m.words], m.category, recipe.language)
        for part in recipe.corpora.values()
        for s in part
        for m in s.mwes
    }

    def is_dropped(each: Merged) -> bool:
        """A struck entry stays if the corpus has it, so that it can speak against the corpus."""
        forms = [member.form for member in each.members]
        return (
            _verdict(each) == STRUCK
            and key_of_use(forms, each.entry.category, recipe.language) not in seen
        )

    merged = _without_bare_twins(_without_governed(merged))
    merged.sort(key=lambda each: (is_dropped(each), each.entry.expression))
    dictionary = Dictionary.build([m.entry for m in merged], parser, words.keys.__getitem__)
    uses, tight = np.zeros((2, len(merged)))
    for _, fit, scores in matches(
        dictionary, parser.morphology, sample_sentences(recipe, words.splitter)
    ):
        np.add.at(uses, fit.entries, scores)
        np.add.at(tight, fit.entries, scores > _TIGHT)
    described = [_evidence(*row, words) for row in zip(merged, uses, tight, strict=True)]
    evidence = {name: np.array([d[name] for d in described], np.int8) for name in described[0]}
    ids = {identity(r.expression): n for n, each in enumerate(merged) for r in each.rows}
    ids |= {old: ids[identity(new)] for old, new in renamed.items() if identity(new) in ids}
    return Lexicon(dictionary, evidence, uses, ids, sum(not is_dropped(m) for m in merged))


def _without_governed(merged: Sequence[Merged]) -> list[Merged]:
    """*darse cuenta de* is *darse cuenta*, with the preposition that it governs."""
    bases = {
        signature(m.members)
        for m in merged
        if _verdict(m) != STRUCK and m.entry.category in ("VID", "LVC.full", "IRV")
    }

    def is_governed(members: Sequence[Member]) -> bool:
        fixed = [m for m in members if m.role == Role.WORD]
        ends_so = len(fixed) > 0 and fixed[-1].word_class == WordClass.PREPOSITION
        return ends_so and signature([m for m in members if m is not fixed[-1]]) in bases

    return [each for each in merged if not is_governed(each.members)]


def _without_bare_twins(merged: Sequence[Merged]) -> list[Merged]:
    """PropBank lists *make attempt*, where a dictionary has *make an attempt*."""

    def bare(each: Merged) -> tuple:
        return signature([m for m in each.members if m.word_class != WordClass.ARTICLE])

    light = [
        each for each in merged if each.entry.category == "LVC.full" and _verdict(each) != STRUCK
    ]
    full = {bare(each) for each in light if bare(each) != signature(each.members)}
    return [
        each
        for each in merged
        if signature(each.members) not in full or all(r.source != "propbank" for r in each.rows)
    ]


def matches(
    dictionary: Dictionary, morphology: Morphology, sentences: Iterable[Sentence]
) -> Iterator[tuple[Sequence[Sentence], Fit, np.ndarray]]:
    """Batches of sentences, with their matches and the scores of the fit."""
    analyse, sentences = Analyser(morphology), list(sentences)
    for start in range(0, len(sentences), _BATCH):
        batch = sentences[start : start + _BATCH]
        for fit, scores in dictionary.match(analyse(batch), morphology.profile, HOPELESS_FIT):
            yield batch, fit, scores


def located(batch: Sequence[Sentence], fit: Fit) -> Iterator[tuple[Sentence, tuple[int, ...]]]:
    """Each match's sentence, and its words there."""
    starts = np.cumsum([0, *(len(sentence.forms) for sentence in batch)])
    owners = starts.searchsorted(fit.words[:, 0], "right") - 1
    for owner, row in zip(
        owners.tolist(), (fit.words - starts[owners, None]).tolist(), strict=True
    ):
        yield batch[owner], tuple(word for word in row if word >= 0)


def _verdict(merged: Merged) -> int:
    return max((int(row.tags[0]) for row in merged.rows if row.source == "review"), default=-1)


def _is_figurative(merged: Merged) -> bool:
    """Whether it is an idiom, which a literal use of its words would not be.

    A noun phrase that only a review has listed is one: the dictionaries have the compounds.
    """
    category = merged.entry.category
    has_noun = any(m.role == Role.WORD and m.word_class > WordClass.VERB for m in merged.members)
    is_tagged = any("idiom" in row.tags for row in merged.rows)
    is_added = all(row.source == "review" for row in merged.rows)
    is_idiom = {"VID": True, "AdjID": True, "AdvID": is_tagged, "NID": is_tagged or is_added}
    return has_noun and is_idiom.get(category, False)


def _evidence(merged: Merged, uses: float, tight: float, words: Words) -> dict[str, int]:
    """Small whole numbers. Frequencies are in doublings of uses per million words."""

    def rate(count: float) -> float:
        return math.log2(count * 1e6 / words.total) if count else -1.0

    sources = {row.source for row in merged.rows}
    if sources == {"review"}:
        sources = {"wiktionary"}
    # An entry that was labelled has one match more than a like one that will be met in use.
    tight, uses = max(tight - 1, 0), max(uses - 0.9, 0)
    tags = {tag for row in merged.rows for tag in row.tags}
    rates = [rate(words.keys[m.key] or words.keys[m.form]) for m in merged.members]
    two = sorted(rates)[:2]
    translated = sum(tag.startswith("from-") for tag in tags) + ("wikt2015-trans" in sources)
    return {
        "category": list(LABELS).index(merged.entry.category),
        "is_verbal": is_verbal(merged.entry.category),
        "is_figurative": _is_figurative(merged),
        "verdict": _verdict(merged),
        **{f"in_{group}": len(sources.intersection(own)) for group, own in _GROUPS.items()},
        **{f"tagged_{tag.replace('-', '_')}": tag in tags for tag in _TAGS},
        "translations": translated,
        "members": len(merged.members),
        "content_words": sum(m.word_class >= WordClass.VERB for m in merged.members),
        "letters": min(sum(len(m.form) for m in merged.members), 60),
        "own_capitals": sum(word[0].isupper() for word in merged.entry.expression.split()),
        "rarest": round(min(rates)),
        "commonest": round(max(rates)),
        "frequency": round(rate(tight)),
        "attraction": round(rate(tight) - sum(two) + 20 * (len(two) - 1)) if tight else -20,
        "bondedness": round(rate(tight) - min(rates)),
        "tightness": round(10 * min(1, (tight + 0.5) / (uses / 0.9 + 1))),
    }


def lexicon_of(recipe: Recipe) -> tuple[Words, Lexicon]:
    words = recipe.kept("words", lambda: learn_words(recipe))
    return words, recipe.kept("lexicon", lambda: build_lexicon(recipe, words))
