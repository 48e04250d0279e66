"""The form in which a dictionary lists an MWE, learnt from how the training corpus uses it.

Only the MWE's own words appear. The verb takes its lemma, and so does the noun of a light verb
construction; other words keep their usual form. The order is that of the uses in which the verb
stands as its lemma, or else the usual one for the category.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

from phraseme.categories import NAME, is_verbal
from phraseme.corpus import Mwe, Sentence
from phraseme.text.lemmas import fold, lemma_key, lemmatizer

_Use = tuple[tuple[str, ...], str, int]
"""The forms, the category, and which word is the verb, or -1."""


def _ending(lemma: str) -> str:
    return "-" + lemma[-2:]


@dataclass(frozen=True, slots=True, kw_only=True)
class Headwords:
    language: str
    entries: Mapping[str, str]
    """From sorted lemmas to the dictionary form."""
    verbs: Mapping[str, float]
    """How likely a lemma, or a lemma's ending, is to be the verb of a verbal MWE."""
    verb_last: Sequence[str]
    """The categories whose verb is listed after the other words."""
    one_word: Sequence[str]
    """The categories of particle verbs that are listed as one word, like anfangen."""

    def as_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    def describe(self, sentence: Sentence, mwe: Mwe) -> Mwe:
        """Add the dictionary form, unless a list has given one, and whether training had the MWE."""
        forms = tuple([sentence.forms[i] for i in mwe.words])
        known = self.entries.get(_key(forms, self.language))
        lemma = mwe.lemma or known
        if not lemma:
            verb = self._verb(sentence, mwe)
            given = sentence.lemmas(mwe.words) if sentence.column("LEMMA") else None
            lemma = self._spell((forms, mwe.category, verb), given, reorder=True)
        return Mwe(mwe.words, mwe.category, lemma, mwe.score, known is not None)

    def _verb(self, sentence: Sentence, mwe: Mwe) -> int:
        if not is_verbal(mwe.category):
            return -1
        tags = sentence.column("UPOS")
        chances = []
        for i in mwe.words:
            lemma = lemma_key(sentence.forms[i], self.language)
            chance = self.verbs.get(lemma, self.verbs.get(_ending(lemma), 0.0))
            chances.append(chance + (tags is not None and tags[i] == "VERB"))
        return chances.index(max(chances))

    def _spell(self, use: _Use, given: Sequence[str] | None, *, reorder: bool) -> str:
        forms, category, verb = use
        if category == NAME:
            return " ".join(forms)
        words = []
        for i, form in enumerate(forms):
            word = fold(form, self.language)
            lemma = given[i] if given else lemmatizer(self.language)(word) or word
            if i == verb:
                word = fold(lemma, self.language)
            elif category.removeprefix("V.").startswith("LVC") and _only_adds_ending(word, lemma):
                word = lemma
            elif lemma[:1].isupper() and len(word) > 2 and (not given or form[:1].isupper()):
                word = word.capitalize()
            words.append(word)
        if category in self.one_word and len(words) == 2 and verb >= 0:
            return words[1 - verb] + words[verb]
        if reorder and verb >= 0:
            if category in self.verb_last:
                words.append(words.pop(verb))
            # In a longer idiom, what precedes the verb may be its subject.
            elif len(words) == 2 or verb == len(words) - 1:
                words.insert(0, words.pop(verb))
        return " ".join(words)


def _only_adds_ending(word: str, lemma: str) -> bool:
    """A lemma that differs in any other way is often that of another word."""
    return len(lemma) > 3 and word.startswith(lemma.lower())


def _key(forms: Sequence[str], language: str) -> str:
    return " ".join(sorted([lemma_key(form, language) for form in forms]))


def learn_headwords(
    sentences: Sequence[Sentence], language: str, word_classes: Mapping[str, str]
) -> Headwords:
    marked = [(sentence, mwe) for sentence in sentences for mwe in sentence.mwes]
    verbs = {lemma: 0.5 for lemma, tag in word_classes.items() if tag.startswith("VERB")}
    verbs |= _verb_chances([(s, m) for s, m in marked if is_verbal(m.category)], language)
    draft = Headwords(language=language, entries={}, verbs=verbs, verb_last=[], one_word=[])
    uses: dict[str, Counter[_Use]] = defaultdict(Counter)
    lemmas: dict[_Use, Sequence[str]] = {}
    last: Counter[str] = Counter()
    single: Counter[str] = Counter()
    for sentence, mwe in marked:
        forms = tuple(sentence.forms[i] for i in mwe.words)
        use = forms, mwe.category, draft._verb(sentence, mwe)
        uses[_key(forms, language)][use] += 1
        if sentence.column("LEMMA"):
            lemmas[use] = sentence.lemmas(mwe.words)
        single[mwe.category] += 4 if len(forms) == 1 else -1
        if _is_plain(use, language) and len(forms) > 1:
            last[mwe.category] += (use[2] == len(forms) - 1) - (use[2] == 0)
    draft = replace(
        draft,
        verb_last=sorted(+last),
        one_word=[category for category in sorted(+single) if "VPC" in category],
    )
    entries = {}
    for key, variants in sorted(uses.items()):
        # Each use of a form votes for it, whatever the verb's inflection.
        votes: Counter[str] = Counter()
        for use, count in variants.items():
            keep_order = len(use[0]) > 2 and _is_plain(use, language)
            spelling = draft._spell(use, lemmas.get(use), reorder=not keep_order)
            votes[spelling] += count * (1 + keep_order)
        entries[key] = votes.most_common(1)[0][0]
    return replace(draft, entries=entries)


def _is_plain(use: _Use, language: str) -> bool:
    forms, _, verb = use
    return verb >= 0 and fold(forms[verb], language).casefold() == lemma_key(forms[verb], language)


def _verb_chances(marked: Sequence[tuple[Sentence, Mwe]], language: str) -> dict[str, float]:
    """Which words are verbs, without tags: each verbal MWE has one, and it is the one that inflects.

    Starting from that guess, a few rounds let expressions that share a word or an ending agree.
    """
    types: dict[tuple[str, ...], dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    tagged: set[tuple[tuple[str, ...], str]] = set()
    for sentence, mwe in marked:
        keys = [lemma_key(sentence.forms[i], language) for i in mwe.words]
        tags = sentence.column("UPOS")
        for i, key in zip(mwe.words, keys, strict=True):
            types[tuple(sorted(keys))][key].add(fold(sentence.forms[i], language))
            if tags and tags[i] == "VERB":
                tagged.add((tuple(sorted(keys)), key))
    chances: dict[str, float] = {}
    for _ in range(5):
        shares: dict[str, list[float]] = defaultdict(list)
        for expression, members in types.items():
            weights = {
                key: (
                    len(forms | {key}) * (min(len(key), 4) / 4) ** 2
                    + 20 * ((expression, key) in tagged)
                )
                * (chances.get(key, 1) + 0.01) ** 0.5
                * (chances.get(_ending(key), 1) + 0.01)
                for key, forms in members.items()
            }
            for key, weight in weights.items():
                shares[key].append(weight / (sum(weights.values()) or 1))
        endings: dict[str, list[float]] = defaultdict(list)
        for key, values in shares.items():
            endings[_ending(key)].append(fmean(values))
        chances = {key: (sum(values) + 0.3) / (len(values) + 1) for key, values in endings.items()}
        chances |= {
            key: (sum(values) + chances[_ending(key)]) / (len(values) + 1)
            for key, values in shares.items()
        }
    return {key: round(chance, 2) for key, chance in sorted(chances.items())}
