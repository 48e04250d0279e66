"""One language of a model at work: propose, match, choose and name the MWEs of a batch."""

from collections.abc import Sequence
from dataclasses import replace

from phraseme.categories import NAME, is_of_kind, is_verbal
from phraseme.corpus import REJECTED, Mwe, Sentence
from phraseme.decoding import Candidates, Judge, decode
from phraseme.lexicon.dictionary import Dictionary
from phraseme.lexicon.entries import identity
from phraseme.lexicon.joining import score_matches, with_dictionary, with_users_list, without_scraps
from phraseme.lexicon.parts import Analyser
from phraseme.lexicon.vetting import lacks_infinitive, phrasal_readings, vetted
from phraseme.models.storage import Model
from phraseme.text.foreign import is_foreign


class Finder:
    def __init__(self, model: Model, language: str, users: Dictionary | None = None) -> None:
        self._system, self._language = model.system, language
        self._splitter, self._headwords = model.splitters[language], model.headwords[language]
        self._morphology, self._finds_names = (
            model.morphology(language),
            NAME in model.card.categories,
        )
        self._analyse = Analyser(self._morphology)
        self._dictionary, self._users = model.dictionaries.get(language), users
        self._pairs_particles = (
            bool(self._dictionary) and self._morphology.profile.particles_close_clause
        )
        self._lists = [each for each in (users, self._dictionary) if each]
        entries = zip(users.headwords, users.categories, strict=True) if users else ()
        self._blocked = {identity(headword) for headword, kind in entries if kind == REJECTED}

    def find(self, sentences: Sequence[Sentence], min_score: float | None) -> list[list[Mwe]]:
        candidates, judge = self._system.propose(sentences, self._language, min_score)
        if self._lists:
            candidates = self._with_matches(candidates, judge, sentences, min_score)
        chosen = decode(candidates, [len(sentence.forms) for sentence in sentences], min_score)
        return [
            [own for mwe in mwes if (own := self._accepted(sentence, mwe))]
            for sentence, mwes in zip(sentences, chosen, strict=True)
        ]

    def _with_matches(
        self,
        candidates: Candidates,
        judge: Judge | None,
        sentences: Sequence[Sentence],
        min_score: float | None,
    ) -> Candidates:
        parts, profile = self._analyse(sentences), self._morphology.profile
        if self._dictionary:
            found = score_matches(self._dictionary, parts, profile, min_score, judge)
            if judge:
                candidates = without_scraps(candidates, found, self._dictionary, parts)
            candidates = with_dictionary(candidates, found, self._dictionary, parts, min_score)
        if self._users:
            found = score_matches(self._users, parts, profile, min_score)
            candidates = with_users_list(candidates, found, self._users, min_score)
        return candidates

    def is_foreign(self, sentences: Sequence[Sentence]) -> bool:
        return is_foreign(sentences, self._language, self._morphology.knows)

    def name(self, sentence: Sentence, mwe: Mwe) -> Mwe:
        """Add the headword, unless an entry gave one; the meaning; and who has the expression."""
        headwords, morphology = self._headwords, self._morphology
        known = headwords.known(sentence, mwe)
        lemma = mwe.lemma or known
        if not lemma:
            use = headwords.use(sentence, mwe, morphology)
            as_written = morphology.profile.capitalised_nouns and _capitals_count(sentence, mwe)
            lemma = headwords.spell(use, self._splitter, morphology, keep_capitals=as_written)
        meanings = [own.meanings[n] for own in self._lists if (n := own.ids.get(lemma)) is not None]
        return Mwe(
            mwe.words,
            mwe.category,
            lemma,
            mwe.score,
            seen=known is not None,
            meaning=next(filter(None, meanings), None),
            listed=bool(mwe.lemma or meanings),
        )

    def describe(self, sentence: Sentence) -> Sentence:
        """Name the MWEs that someone has marked, by the entries that match the same words."""
        matched: dict[tuple[int, ...], str] = {}
        if sentence.mwes and self._lists:
            parts, profile = self._analyse([sentence]), self._morphology.profile
            for dictionary in reversed(self._lists):
                found = score_matches(dictionary, parts, profile, None)
                ranked = found[(found.scores + found.members).argsort()]
                for row, entry in zip(ranked.words.tolist(), ranked.entries, strict=True):
                    matched[tuple(w for w in row if w >= 0)] = dictionary.headwords[entry]
        bare = (replace(mwe, lemma=matched.get(mwe.words, "")) for mwe in sentence.mwes)
        return sentence.with_mwes(self.name(sentence, mwe) for mwe in bare)

    def _as_verb(self, sentence: Sentence, mwe: Mwe) -> Mwe:
        is_users = self._users is not None and mwe.lemma in self._users.ids
        if self._dictionary is None or is_users:
            return mwe
        if self._is_new_separable_verb(sentence, mwe):
            return replace(mwe, category="VPC.full")
        readings = phrasal_readings(sentence, mwe, self._morphology)
        ids, categories = self._dictionary.ids, self._dictionary.categories
        for headword in readings:
            if headword in ids and is_verbal(category := categories[ids[headword]]):
                return replace(mwe, lemma=headword, category=category)
        return replace(mwe, lemma="", category="VPC.full") if readings else mwe

    def _is_new_separable_verb(self, sentence: Sentence, mwe: Mwe) -> bool:
        """Corpora count some as idioms, so a model does too."""
        own = self._morphology.profile
        return (
            own.separable
            and (mwe.category, len(mwe.words)) == ("VID", 2)
            and sentence.forms[mwe.words[1]].lower() in own.particles
            and not (mwe.lemma or self._headwords.known(sentence, mwe))
        )

    def _accepted(self, sentence: Sentence, chosen: Mwe) -> Mwe | None:
        mwe = self.name(sentence, self._as_verb(sentence, chosen))
        # The matcher knows this verb, and has found that the particle here is not its own.
        is_refuted = self._pairs_particles and mwe.listed and not chosen.lemma and mwe.gap
        if is_refuted and is_of_kind(mwe.category, "VPC"):
            return None
        if mwe.category == "AdvID" and lacks_infinitive(sentence, mwe, self._morphology):
            return None
        if self._blocked and identity(mwe.lemma) in self._blocked:
            return None
        if self._finds_names and not (mwe.seen or mwe.listed):
            return vetted(sentence, mwe, self._morphology)
        return mwe


def _capitals_count(sentence: Sentence, mwe: Mwe) -> bool:
    """Whether it has a word with a capital, and does not open a sentence or a quotation."""
    before = sentence.forms[mwe.words[0] - 1] if mwe.words[0] else ""
    is_inside = before.isalpha() or before == ","
    return is_inside and any(sentence.forms[word].istitle() for word in mwe.words)
