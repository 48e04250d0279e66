"""Bringing the corpora to one shape: words, spacing and MWEs, with one set of categories."""

from dataclasses import replace
from pathlib import Path

from phraseme import Mwe, Sentence, files, read
from phraseme.categories import NAME, in_edition
from phraseme.corpus import Passage, Table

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
    """None for the few non-verbal MWEs of a language whose other corpora have none."""
    if mwe.category == "N" and any(sentence.column("UPOS")[i] == "PROPN" for i in mwe.words):
        return NAME
    return STREUSLE.get(mwe.category) or in_edition(mwe.category, "1.2")


def load(data: Path, name: str, *, keep_columns: bool, hyphen_marks_clitic: bool) -> list[Sentence]:
    stem = Path(name).name
    path = files.find((data / name).parent, f"{stem}.cupt", f"{stem}.parsemetsv")
    if path is None:
        raise SystemExit(f"{data / name} is missing")
    sentences = []
    for sentence in read(path):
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
