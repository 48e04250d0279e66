"""The further readings of forms, and the classes of words.

The lemma dictionary gives a form one lemma, so *cuenta* is a noun and never *contar*. The missing
readings come from treebanks, from Wiktionary's tables, and from completing each lemma's paradigm.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from phraseme import Sentence
from phraseme.languages.profile import profile
from phraseme.lexicon.morphology import Morphology, WordClass
from phraseme.text.lemmas import fold, shared_length
from scripts.ready import texts

W = WordClass
UPOS = {"NOUN": W.NOUN, "VERB": W.VERB, "ADJ": W.ADJECTIVE, "ADV": W.ADVERB, "AUX": W.AUXILIARY}
UPOS |= {"DET": W.DETERMINER, "PRON": W.PRONOUN, "ADP": W.PREPOSITION, "PART": W.PARTICLE}
UPOS |= {"CCONJ": W.CONJUNCTION, "SCONJ": W.CONJUNCTION, "NUM": W.NUMBER, "PROPN": W.NAME}
WIKTIONARY = {"article": W.ARTICLE, "prep": W.PREPOSITION, "postp": W.PREPOSITION}
WIKTIONARY |= {"conj": W.CONJUNCTION, "pron": W.PRONOUN, "det": W.DETERMINER, "num": W.NUMBER}
WIKTIONARY |= {"verb": W.VERB, "noun": W.NOUN, "adj": W.ADJECTIVE, "adv": W.ADVERB}
"""In the order in which they win, for a word that has several."""

_USUAL_SLOT = 0.3
"""The share of lemmas with an ending that must have a form, for it to be in their paradigm."""
_FILLED = 0.4
"""The share of a paradigm that a lemma must fill, for the rest to be its forms too."""
_SLIPS = 0.04
"""A treebank's lemma for so few of a form's uses is that of a typing error: *of* for *have*."""
_RARER = 40
"""A verb is no reading of a form that it shares with one that is this many times as frequent."""
_CITED = 100
"""The weight of a form's being the lemma itself."""


def lemma_table(language: str) -> dict[str, str]:
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    code = profile(language).lemma_dictionary or language
    if code not in SUPPORTED_LANGUAGES:
        return {}
    table = DefaultDictionaryFactory().get_dictionary(code)
    # Where a form is there in two cases, the one in lower case is the one that is looked up.
    pairs = list(table.items())
    upper = {form.lower(): lemma.lower() for form, lemma in pairs if not form.islower()}
    return upper | {form: lemma.lower() for form, lemma in pairs if form.islower()}


def build_morphology(
    data: Path,
    language: str,
    table: Mapping[str, str],
    tagged: Iterable[Sentence],
    attested: Counter[str],
    word_classes: Mapping[str, str],
    irregular: Iterable[tuple[str, str]],
) -> Morphology:
    """``attested`` counts the forms of the language's text and of its dictionaries."""
    own = profile(language)
    readings: dict[str, set[str]] = defaultdict(set)
    for form, lemma in irregular:
        readings[form].add(lemma)
    kinds: dict[str, set[WordClass]] = defaultdict(set)
    for lemma, part, forms, _ in texts.table(data / "dictionaries" / language / "words.tsv.xz"):
        if part in WIKTIONARY and " " not in lemma:
            kinds[lemma := fold(lemma, language)].add(WIKTIONARY[part])
            for form in fold(forms, language).split() if WIKTIONARY[part] >= W.VERB else ():
                if shared_length(form, lemma) > 1:
                    readings[form].add(lemma)
    verbs = {lemma for lemma, own_kinds in kinds.items() if W.VERB in own_kinds}
    classes = {w: next(k for k in WIKTIONARY.values() if k in ks) for w, ks in kinds.items()}
    for lemma, described in word_classes.items():
        usual, *senses = described.split(" ")
        classes[lemma] = UPOS[usual]
        verbs |= {lemma} if usual == "VERB" or len(senses) == 2 else set()
    if not kinds and own.infinitives:
        sizes = Counter(table.values())
        verbs |= {w for w, n in sizes.items() if w.endswith(tuple(own.infinitives)) and n > 4}
    votes: dict[str, Counter[WordClass]] = defaultdict(Counter)
    pairs: Counter[tuple[str, str]] = Counter()
    for sentence in tagged:
        columns = (sentence.column(name) or () for name in ("LEMMA", "UPOS"))
        for form, lemma, tag in zip(sentence.forms, *columns, strict=False):
            form, lemma = fold(form, language), fold(lemma, language).replace("_", "")
            if tag in UPOS and form.isalpha() and lemma.isalpha():
                votes[form][UPOS[tag]] += 1
                if tag in ("VERB", "AUX", "NOUN", "ADJ") and not _has_particle(form, lemma, own):
                    pairs[form, lemma] += 1
                if tag == "VERB" and (
                    not own.infinitives or lemma.endswith(tuple(own.infinitives))
                ):
                    verbs.add(lemma)
    for (form, lemma), count in pairs.items():
        if count > _SLIPS * votes[form].total():
            readings[form].add(lemma)
    for form, tags in votes.items():
        usual, count = tags.most_common(1)[0]
        if (count > 1 or form not in classes) and (usual != W.NAME or form not in table):
            classes[form] = usual
    verbs = {verb for verb in verbs if verb.endswith(tuple(own.infinitives) or verb)}
    attested_readings = {form: set(lemmas) for form, lemmas in readings.items()}
    wanted = {table.get(form, form) for form in attested} | verbs
    for form, lemma in _completed_paradigms(table, wanted, attested):
        readings[form].add(lemma)
    for form, lemma in _unprefixed(table, verbs):
        readings[form].add(lemma)
    for form in attested:
        # The dictionary gives some lemmas the lemma of a rarer homograph.
        if form in verbs or form in kinds:
            readings[form].add(form)
    # No rule may give a function word or an auxiliary another lemma: *kann* is not of *kennen*.
    closed = {form for form, kind in classes.items() if kind <= W.ADVERB}
    closed |= {form for form, lemma in table.items() if lemma in own.auxiliaries and form in votes}
    for form in closed & readings.keys():
        readings[form] = attested_readings.get(form, set())
    readings = {
        f: own for f, own in readings.items() if f in attested or (f in table and own & verbs)
    }
    known = _likely_readings(readings, table, verbs, attested)
    used = wanted | attested.keys()
    classes = {word: int(kind) for word, kind in sorted(classes.items()) if word in used}
    return Morphology(
        language=language,
        readings=dict(sorted(known.items())),
        classes=classes,
        verbs=frozenset(verbs),
    )


def _unprefixed(table: Mapping[str, str], verbs: set[str]):
    """*descuenta* is of *descontar*, so *cuenta* is of *contar*, though it is also a noun."""
    for form, lemma in table.items():
        if lemma in verbs and form != lemma:
            for cut in range(2, min(7, shared_length(form, lemma) + 1, len(form) - 2)):
                if lemma[cut:] in verbs and len(lemma) - cut > 3 and form[cut:] in table:
                    yield form[cut:], lemma[cut:]


def _likely_readings(readings, table, verbs, attested) -> dict[str, list[str]]:
    """All of a form's lemmas, where they are not just the dictionary's, but for far rarer verbs."""
    alone: Counter[str] = Counter()
    for form, count in attested.items():
        if len(lemmas := readings.get(form, set()) | {table.get(form, form)}) == 1:
            alone[lemmas.pop()] += count
    likely = {}
    for form, others in readings.items():
        first = [table[form]] if form in table else []
        lemmas = [*dict.fromkeys(first + sorted(others))]
        weights = {v: (alone[v] + 1) * (_CITED if v == form else 1) for v in lemmas if v in verbs}
        rare = {v for v, weight in weights.items() if weight * _RARER < max(weights.values())}
        if (lemmas := [lemma for lemma in lemmas if lemma not in rare]) != first:
            likely[form] = lemmas
    return likely


def _has_particle(form, lemma, own) -> bool:
    """Some treebanks give a verb the lemma that it has with its separated particle."""
    return own.separable and any(
        lemma.startswith(p) and not form.startswith(p) for p in own.particles
    )


def _completed_paradigms(table: Mapping[str, str], wanted: set[str], attested: Counter[str]):
    """Forms that a lemma's stems and its fellows' endings make, if they are words."""
    forms: dict[str, set[str]] = defaultdict(set)
    for form, lemma in table.items():
        if lemma in wanted and form != lemma:
            forms[lemma].add(form)
    fellows: Counter[str] = Counter()
    uses: dict[str, Counter[tuple[int, str]]] = defaultdict(Counter)
    for lemma, own in forms.items():
        fellows[lemma[-3:]] += 1
        cuts = ((shared_length(form, lemma), form) for form in own)
        uses[lemma[-3:]].update({(len(lemma) - n, f[n:]) for n, f in cuts if len(lemma) - n <= 3})
    paradigms = {
        ending: [
            slot for slot, count in slots.items() if count >= max(3, _USUAL_SLOT * fellows[ending])
        ]
        for ending, slots in uses.items()
    }
    for lemma, own in forms.items():
        if not (slots := paradigms.get(lemma[-3:])) or len(lemma) < 5:
            continue
        cut = max(size for size, _ in slots)
        base = lemma[: len(lemma) - cut]
        endings = {lemma[len(base) : len(lemma) - size] + added for size, added in slots}
        irregular = own - {base + ending for ending in endings}
        stems = Counter(f[: -len(e)] for f in irregular for e in endings if e and f.endswith(e))
        changed = [
            s
            for s, n in stems.items()
            if n > 2
            and len(s) > 2
            and abs(len(s) - len(base)) < 2
            and s[:-1] != base != s + base[-1:]
        ]
        made = {stem + ending for stem in (base, *changed) for ending in endings}
        if len(made & own) >= _FILLED * len(endings):
            yield from ((form, lemma) for form in made - own if form in table or form in attested)
