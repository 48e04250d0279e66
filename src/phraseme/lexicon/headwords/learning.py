"""Learning from a corpus how its language lists expressions."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean

from phraseme.categories import is_verbal
from phraseme.corpus import Mwe, Sentence
from phraseme.lexicon.headwords import Headwords, Use, ending, key_of_use
from phraseme.lexicon.morphology import Morphology
from phraseme.text.lemmas import fold, lemma_key
from phraseme.text.words import Splitter

_CITATION_WEIGHT = 5
"""A use whose verb stands as its lemma says this much more about a dictionary's word order."""


def learn_headwords(
    sentences: Sequence[Sentence],
    splitter: Splitter,
    word_classes: Mapping[str, str],
    morphology: Morphology | None = None,
) -> Headwords:
    language = splitter.language
    marked = [(sentence, mwe) for sentence in sentences for mwe in sentence.mwes]
    verbs = {lemma: 0.5 for lemma, classes in word_classes.items() if classes.startswith("VERB")}
    verbs |= _verb_chances([(s, mwe) for s, mwe in marked if is_verbal(mwe.category)], language)
    headwords = Headwords(language=language, entries={}, verbs=verbs)
    morphology = morphology or headwords.morphology()
    uses = [
        (headwords.use(sentence, mwe, morphology), mwe.words[0] > 0) for sentence, mwe in marked
    ]
    headwords = _with_habits(headwords, [use for use, _ in uses if use.verb >= 0])
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for (use, inside), count in Counter(uses).items():
        cited = len(use.forms) > 2 and _is_plain(use, use.verb, language)
        spelling = headwords.spell(
            use, splitter, morphology, keep_order=cited, keep_capitals=inside
        )
        votes[key_of_use(use.forms, use.category, language)][spelling] += count * (1 + cited)
    return replace(
        headwords, entries={key: votes[key].most_common(1)[0][0] for key in sorted(votes)}
    )


def _is_plain(use: Use, index: int, language: str) -> bool:
    form = use.forms[index]
    return index >= 0 and fold(form, language).casefold() == lemma_key(form, language)


def _with_habits(headwords: Headwords, uses: Sequence[Use]) -> Headwords:
    language = headwords.language
    last: Counter[str] = Counter()
    for use in uses:
        weight = _CITATION_WEIGHT if _is_plain(use, use.verb, language) else 1
        last[use.kind] += weight * ((use.verb == len(use.forms) - 1) - (use.verb == 0))
    pairs = [use for use in uses if len(use.forms) == 2]
    clitics = Counter(fold(u.forms[1 - u.verb], language) for u in pairs if u.kind == "IRV")
    nouns = [_is_plain(u, 1 - u.verb, language) for u in pairs if u.kind == "LVC"]
    single = [len(use.forms) == 1 for use in uses if use.kind == "VPC"]
    verbs = {fold(u.forms[u.verb], language): lemma_key(u.forms[u.verb], language) for u in uses}
    # Conjugation replaces a whole ending, where a participle's agreement changes one letter.
    conjugated = {lemma for form, lemma in verbs.items() if not form.startswith(lemma[:-1])}
    endings = Counter(lemma[-2:] for lemma in sorted(conjugated))
    infinitives = [end for end, count in endings.most_common(6) if count > 0.04 * endings.total()]
    regular = sum(endings[end] for end in infinitives) > 0.8 * endings.total() > 20
    return replace(
        headwords,
        infinitives=infinitives if regular else [],
        verb_last=sorted(+last),
        reflexives=[form for form, count in clitics.most_common() if count > 0.1 * clitics.total()],
        plain_nouns=sum(nouns) > 0.55 * len(nouns),
        joined_particles=sum(single) > 0.2 * len(single),
    )


def _verb_chances(marked: Sequence[tuple[Sentence, Mwe]], language: str) -> dict[str, float]:
    """Which words are verbs, even without tags: each verbal MWE has one, and it inflects most.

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
                * (chances.get(ending(key), 1) + 0.01)
                for key, forms in members.items()
            }
            for key, weight in weights.items():
                shares[key].append(weight / (sum(weights.values()) or 1))
        endings: dict[str, list[float]] = defaultdict(list)
        for key, values in shares.items():
            endings[ending(key)].append(fmean(values))
        chances = {key: (sum(values) + 0.3) / (len(values) + 1) for key, values in endings.items()}
        chances |= {
            key: (sum(values) + chances[ending(key)]) / (len(values) + 1)
            for key, values in shares.items()
        }
    return {key: round(chance, 2) for key, chance in sorted(chances.items())}
