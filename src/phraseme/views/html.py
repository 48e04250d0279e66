"""Sentences as HTML: solid lines under an MWE's words, joined by a dotted one across each gap."""

import base64
import hashlib
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from importlib.resources import files
from itertools import chain, islice

from phraseme.corpus import Mwe, Passage, Sentence
from phraseme.views.glossary import EXPLANATIONS, REMARKS, describe, remarks
from phraseme.views.segments import segments

_COLOURS = 5
_SECTION_SENTENCES = 100
_SENTENCE_END = "</div>\n"
_ENGLISH = 'lang="en" dir="ltr"'


def asset(name: str) -> str:
    return files("phraseme.views").joinpath(name).read_text("utf-8")


def _lanes(mwes: Sequence[Mwe]) -> list[int]:
    """A line of its own for each MWE that another one overlaps."""
    ends: list[int] = []
    lanes = [0] * len(mwes)
    for index, mwe in sorted(enumerate(mwes), key=lambda pair: pair[1].words):
        lanes[index] = next((i for i, end in enumerate(ends) if end < mwe.words[0]), len(ends))
        ends[lanes[index] : lanes[index] + 1] = [mwe.words[-1]]
    return lanes


def _direction(text: str) -> str:
    """That of most words. Capitalised ones have no say: Hebrew may quote a long Latin name."""
    balance = 0
    for word in () if text.isascii() else text[:1000].split():
        letter = next(filter(str.isalpha, word), "")
        if letter and not letter.isupper():
            balance += 3 if unicodedata.bidirectional(letter) in ("R", "AL") else -2
    return "rtl" if balance > 0 else "ltr"


def _own(index: int) -> str:
    """The attributes that tie an element to an MWE.

    The style sheet draws the number, so that find, copy and search meet the sentence alone.
    """
    return f'class="c{index % _COLOURS}" data-mwe="{index + 1}"'


def _text(passage: Passage, mwes: Sequence[Mwe]) -> str:
    lanes, parts = _lanes(mwes), []
    for segment in segments(passage, mwes):
        html = escape(segment.text) + "".join(f"<sup {_own(i)}></sup>" for i in segment.closes)
        for i in sorted(segment.members + segment.gaps, key=lanes.__getitem__):
            tag = "mark" if i in segment.members else "span"
            lane = f' style="--lane:{lanes[i]}"' if lanes[i] else ""
            html = f"<{tag} {_own(i)}{lane}>{html}</{tag}>"
        parts.append(html)
    depth = f' style="--lanes:{max(lanes) + 1}"' if mwes else ""
    return f"<p{depth}>{''.join(parts)}</p>"


def _entry(index: int, mwe: Mwe, note: str) -> str:
    label, explanation = describe(mwe.category)
    note = f"<b>{escape(note)}</b> " if note else ""
    meaning = f"<q {_ENGLISH}>{escape(mwe.meaning)}</q> " if mwe.meaning else ""
    category = escape(f"{label} ({mwe.category})" if label else mwe.category)
    details = " · ".join([f'<abbr title="{explanation}">{category}</abbr>', *remarks(mwe)])
    return (
        f'<li {_own(index)} data-kind="{escape(label or mwe.category)}">'
        f"{note}<bdi>{escape(mwe.lemma)}</bdi> {meaning}"
        f"<small {_ENGLISH}>{details}</small></li>"
    )


def marked(passage: Passage, mwes: Sequence[Mwe], notes: Sequence[str] = (), data: str = "") -> str:
    """One sentence. ``notes`` go before the MWEs in its list; ``data`` is ready-made attributes."""
    entries = "".join(_entry(i, mwe, notes[i] if notes else "") for i, mwe in enumerate(mwes))
    opening = f'<div class="sentence" dir="{_direction(passage.text)}"{data}>'
    return f"{opening}{_text(passage, mwes)}{entries and f'<ol>{entries}</ol>'}{_SENTENCE_END}"


def render(sentence: Sentence) -> str:
    plain = sentence.without_markup()
    return marked(plain.passage, plain.mwes)


def sections(rendered: Iterable[str]) -> Iterator[str]:
    """Rendered sentences in groups, which a browser lays out only as they come into sight.

    Doing so sentence by sentence would have it watch thousands of boxes at each scroll.
    """
    sentences = (s + _SENTENCE_END for part in rendered for s in part.split(_SENTENCE_END)[:-1])
    while group := "".join(islice(sentences, _SECTION_SENTENCES)):
        yield f"<section>{group}</section>\n"


def fragment(sentences: Iterable[Sentence]) -> str:
    """For a notebook."""
    body = "".join(map(render, sentences))
    return f'<style>{asset("style.css")}</style><div class="phraseme" lang="">{body}</div>'


def key() -> str:
    """What the marks, the remarks and the categories mean."""
    categories = {f"{describe(name).label} ({name})": line for name, line in EXPLANATIONS.items()}
    terms = "".join(f"<dt>{t}</dt><dd>{line}</dd>" for t, line in (REMARKS | categories).items())
    return (
        '<details lang="en"><summary>What the marks, scores and categories mean</summary>'
        '<p class="note">The words of one expression share a colour and a small number. '
        f"A dotted line joins them across other words.</p><dl>{terms}</dl></details>\n"
    )


def page(rendered: Iterable[str], language: str = "") -> Iterator[str]:
    """A page of rendered sentences. To a browser, the empty language is an unknown one."""
    return document(chain([key()], sections(rendered)), "Multiword expressions", language=language)


def document(
    body: Iterable[str], title: str, script: str = "", language: str = "en"
) -> Iterator[str]:
    """A file that needs no other, and may run no script but the one given."""
    policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
    if script:
        digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
        policy += f"; script-src 'sha256-{digest}'; connect-src 'self'"
    yield (
        f'<!doctype html>\n<html lang="{escape(language)}"><head><meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<title>{escape(title)}</title><link rel="icon" href="data:,">\n'
        f"<style>{asset('style.css')}</style></head>\n"
        f'<body class="phraseme"><h1 lang="en">{escape(title)}</h1>\n'
    )
    yield from body
    yield (f"<script>{script}</script>" if script else "") + "</body></html>\n"
