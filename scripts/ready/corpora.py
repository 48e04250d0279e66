"""Bringing the corpora to one shape: words, spacing and MWEs, with one set of categories."""

from dataclasses import replace
from pathlib import Path

from phraseme import Mwe, Sentence
from phraseme.categories import NAME, NON_VERBAL, VERBAL, in_edition
from phraseme.corpus import Passage, Table
from scripts.ready import texts

# PARSEME has no category for auxiliaries such as "have to"; they modify a verb, as adverbs do.
STREUSLE = {
    "N": "NID",
    "ADJ": "AdjID",
    "DET": "DetID",
    "PRON": "PronID",
    **dict.fromkeys(("ADV", "PP", "AUX"), "AdvID"),
    **dict.fromkeys(("P", "INF.P"), "AdpID"),
    **dict.fromkeys(("SCONJ", "CCONJ"), "ConjID"),
    **dict.fromkeys(("DISC", "INTJ", "SYM"), "IntjID"),
}


def category(sentence: Sentence, mwe: Mwe) -> str | None:
    """Ours, or None for a mark that is no MWE or has no category here."""
    if mwe.category == "N" and any(sentence.column("UPOS")[i] == "PROPN" for i in mwe.words):
        return NAME
    if mwe.category.startswith("MWE"):
        return _non_verbal(sentence, mwe)
    name = in_edition(mwe.category, "1.2") or mwe.category
    return STREUSLE.get(name) or (name if name in VERBAL or name in NON_VERBAL else None)


def _non_verbal(sentence: Sentence, mwe: Mwe) -> str:
    """Sequoia gives some MWEs a part of speech; the others have that of their words."""
    tags = [sentence.column("UPOS")[i] for i in mwe.words]
    by_words = "NID" if tags[0] in ("NOUN", "ADJ", "PROPN", "DET", "NUM", "X") else "AdvID"
    by_words = {"ADP": "AdpID", "SCONJ": "ConjID"}.get(tags[-1], by_words)
    return (STREUSLE | {"ADP": "AdpID", "NOUN": "NID"}).get(mwe.category[4:], by_words)


def load(data: Path, name: str, *, keep_columns: bool, hyphen_marks_clitic: bool) -> list[Sentence]:
    sentences = []
    for sentence in texts.annotated(data, name):
        mwes = [Mwe(m.words, kind) for m in sentence.mwes if (kind := category(sentence, m))]
        if not keep_columns:
            sentence, mwes = as_written(sentence, mwes, hyphen_marks_clitic)
        if sentence.forms:
            sentences.append(sentence.with_mwes(mwes))
    return sentences


def as_written(sentence: Sentence, mwes: list[Mwe], clitics: bool) -> tuple[Sentence, list[Mwe]]:
    """Only words and spacing. Turkish rows whose form is ``_`` stand for no written word."""
    kept = [i for i, form in enumerate(sentence.forms) if form != "_"]
    forms, passage = [sentence.forms[i] for i in kept], sentence.passage
    if len(kept) < len(sentence.forms):
        passage = Table({"FORM": forms}).passage() if forms else passage
        renumbered = {old: new for new, old in enumerate(kept)}
        moved = [([renumbered[i] for i in m.words if i in renumbered], m.category) for m in mwes]
        mwes = [Mwe(tuple(words), kind) for words, kind in moved if words]
    elif clitics:
        forms, passage = _join_clitics(forms, passage)
    return replace(sentence, forms=forms, source=passage), mwes


def _join_clitics(forms: list[str], passage: Passage) -> tuple[list[str], Passage]:
    hosts = [form.endswith("-") and form[:-1].isalpha() for form in forms[:-1]] + [False]
    forms = [form[:-1] if host else form for form, host in zip(forms, hosts, strict=True)]
    text, spans, first = "", [], 0
    for i, host in enumerate(hosts):
        if not host:
            text += " " * (first > 0 and passage.spans[first - 1][1] < passage.spans[first][0])
            token = "".join(forms[first : i + 1])
            spans += [(len(text), len(text) + len(token))] * (i + 1 - first)
            text, first = text + token, i + 1
    return forms, Passage(text, 0, spans)
