"""Words with each MWE joined into one token, for search indexes and word vectors."""

from phraseme.corpus import REJECTED, Sentence


def join_mwes(sentence: Sentence, *, lemmas: bool = False, separator: str = "_") -> list[str]:
    """The words, with each MWE as one token where it starts: ``She gave_up the idea .``

    With ``lemmas``, the token is the MWE's dictionary form: ``give_up``. Two MWEs that share a word
    each get a token. No token has a space in it.
    """
    tokens = [[form] for form in sentence.forms]
    mwes = [mwe for mwe in sentence.mwes if mwe.category != REJECTED]
    for index in {index for mwe in mwes for index in mwe.words}:
        tokens[index] = []
    for mwe in mwes:
        written = " ".join(sentence.forms[index] for index in mwe.words)
        tokens[mwe.words[0]].append(mwe.lemma if lemmas else written)
    return [separator.join(token.split()) for group in tokens for token in group]


def render(sentence: Sentence, *, lemmas: bool) -> str:
    return " ".join(join_mwes(sentence, lemmas=lemmas)) + "\n"
