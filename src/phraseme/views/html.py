"""Sentences as HTML: solid lines under an MWE's words, joined by a dotted one across each gap."""

import base64
import hashlib
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from importlib.resources import files

from phraseme.categories import LABELS
from phraseme.corpus import Mwe, Passage, Sentence
from phraseme.views.segments import segments

_COLOURS = 5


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
    """That of most letters: a Hebrew sentence may well open with a Latin name."""
    kinds = [] if text.isascii() else [unicodedata.bidirectional(c) for c in text[:300]]
    return "rtl" if kinds.count("R") + kinds.count("AL") > kinds.count("L") else "ltr"


def marked(passage: Passage, mwes: Sequence[Mwe], notes: Sequence[str] = (), data: str = "") -> str:
    """One sentence. ``notes`` go before the MWEs in its list; ``data`` is ready-made attributes."""
    lanes, parts = _lanes(mwes), []
    for segment in segments(passage, mwes):
        html = escape(segment.text)
        html += "".join(f'<sup class="c{i % _COLOURS}">{i + 1}</sup>' for i in segment.closes)
        for i in sorted(segment.members + segment.gaps, key=lanes.__getitem__):
            tag, kind = ("mark", "") if i in segment.members else ("span", "gap ")
            html = f'<{tag} class="{kind}c{i % _COLOURS}" style="--lane:{lanes[i]}">{html}</{tag}>'
        parts.append(html)
    items = []
    for i, mwe in enumerate(mwes):
        details = [
            mwe.category,
            LABELS.get(mwe.category),
            "" if mwe.score is None else f"{mwe.score:.2f}",
        ]
        items.append(
            f'<li class="c{i % _COLOURS}"><b>{i + 1}{" " + escape(notes[i]) if notes else ""}</b>'
            f"<bdi>{escape(mwe.lemma)}</bdi>"
            f'<small dir="ltr">{escape(" · ".join(filter(None, details)))}</small></li>'
        )
    depth = f' style="--lanes:{max(lanes) + 1}"' if mwes else ""
    listed = f"<ol>{''.join(items)}</ol>" if mwes else ""
    opening = f'<div class="sentence" dir="{_direction(passage.text)}"{data}>'
    return f"{opening}<p{depth}>{''.join(parts)}</p>{listed}</div>\n"


def render(sentence: Sentence) -> str:
    return marked(sentence.passage, sentence.mwes)


def fragment(sentences: Iterable[Sentence]) -> str:
    """For a notebook."""
    body = "".join(map(render, sentences))
    return f'<style>{asset("style.css")}</style><div class="phraseme">{body}</div>'


def page(
    body: Iterable[str], title: str = "Multiword expressions", script: str = ""
) -> Iterator[str]:
    """A file that needs no other, and may run no script but the one given."""
    policy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
    if script:
        digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
        policy += f"; script-src 'sha256-{digest}'; connect-src 'self'"
    yield (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<title>{escape(title)}</title><link rel="icon" href="data:,">\n'
        f"<style>{asset('style.css')}</style></head>\n"
        f'<body class="phraseme"><h1>{escape(title)}</h1>\n'
    )
    yield from body
    yield (f"<script>{script}</script>" if script else "") + "</body></html>\n"
