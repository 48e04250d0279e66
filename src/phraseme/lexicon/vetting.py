"""Last checks of a chosen MWE against the words in and around it."""

from dataclasses import replace

from phraseme.categories import NAME, NON_VERBAL
from phraseme.corpus import Mwe, Sentence
from phraseme.lexicon.morphology import Morphology, WordClass
from phraseme.text.lemmas import fold

_TAGS = ("@", "#", "http://", "https://", "www.")


def vetted(sentence: Sentence, mwe: Mwe, morphology: Morphology) -> Mwe | None:
    """*Aunt Dahlia* is a name; *When Maria* and *@user #tag* are nothing."""
    if mwe.category != NAME and mwe.category not in NON_VERBAL:
        return mwe
    forms = [sentence.forms[word] for word in mwe.words]
    before = sentence.forms[mwe.words[0] - 1] if mwe.words[0] else ""
    if before in _TAGS or any(form.startswith(_TAGS) for form in forms):
        return None
    classes = [morphology.class_of(form) for form in forms]
    # The first word of a sentence has its capital anyway.
    opens = not any(map(str.isalnum, before))
    if mwe.category == NAME:
        return None if opens and len(forms) == 2 and classes[0] < WordClass.VERB else mwe
    capitals = [form[:1].isupper() and form[1:2].islower() for form in forms]
    if all(capitals):
        return replace(mwe, category=NAME) if min(classes) >= WordClass.VERB else None
    capitals[0] &= not opens or classes[0] >= WordClass.NAME
    return None if any(capitals) else mwe


def lacks_infinitive(sentence: Sentence, mwe: Mwe, morphology: Morphology) -> bool:
    """A modal such as *going to* is none before a noun phrase: *going to London*."""
    forms, last = sentence.forms, mwe.words[-1]
    if forms[last].lower() not in morphology.profile.infinitive_markers or last + 1 == len(forms):
        return False
    verbs = WordClass.AUXILIARY, WordClass.VERB, WordClass.VERB_OR_OTHER
    following = morphology.class_of(forms[last + 1])
    is_noun_phrase = following not in (*verbs, WordClass.PUNCTUATION, WordClass.ADVERB)
    return is_noun_phrase and morphology.class_of(forms[mwe.words[0]]) in verbs


def phrasal_readings(sentence: Sentence, mwe: Mwe, morphology: Morphology) -> list[str]:
    """The phrasal verbs that a supposed noun or adjective may be: *she is acting out*.

    *the acting out* stays a noun, and *she is fed up* an adjective.
    """
    if mwe.category not in ("NID", "AdjID") or len(mwe.words) != 2 or mwe.gap:
        return []
    first, particle = (fold(sentence.forms[word], morphology.language) for word in mwe.words)
    if morphology.profile.separable or particle not in morphology.profile.particles:
        return []
    before = morphology.class_of(sentence.forms[mwe.words[0] - 1]) if mwe.words[0] else None
    subjects = WordClass.PRONOUN, WordClass.NAME, WordClass.UNKNOWN
    if before not in (*subjects, *([WordClass.AUXILIARY] if mwe.category == "NID" else [])):
        return []
    lemmas = [*morphology.analyse(first).lemmas, first]
    return [f"{lemma} {particle}" for lemma in lemmas if morphology.is_verb(lemma)]
