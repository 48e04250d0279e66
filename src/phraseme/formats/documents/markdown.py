"""Markdown, by pulldown-cmark, which gives the offsets of each piece of text."""

import re
from array import array
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

from pyromark import Options, events_with_range

from phraseme.formats.documents import Document
from phraseme.formats.documents.html import Page
from phraseme.formats.documents.visible import VisibleText
from phraseme.formats.inputs import Input

_OPTIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_HEADING_ATTRIBUTES
    | Options.ENABLE_YAML_STYLE_METADATA_BLOCKS
    | Options.ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS
    | Options.ENABLE_GFM
)
_INLINE = ("Emphasis", "Strong", "Strikethrough", "Link", "Image")
_SKIPPED = ("CodeBlock", "MetadataBlock", "Image")
_CONTINUATION = re.compile(b"[\x80-\xbf]")
_LONE_RETURN = re.compile(r"\r(?!\n)")


def _events(text: str) -> Iterator[tuple[str, Any, int, int]]:
    """Each event's kind, value and offsets. The parser counts bytes, and we count characters."""
    skipped = int(text.startswith("\ufeff"))
    text = _LONE_RETURN.sub("\n", text[skipped:])
    continuations = array("i", (found.start() for found in _CONTINUATION.finditer(text.encode())))
    events: Any = events_with_range(text, options=_OPTIONS)
    for event, span in events:
        (kind, value), start, end = _named(event), span["start"], span["end"]
        start += skipped - bisect_left(continuations, start)
        yield kind, value, start, end + skipped - bisect_left(continuations, end)


def _named(variant: Any) -> tuple[str, Any]:
    return (variant, None) if isinstance(variant, str) else next(iter(variant.items()))


def read(source: Input) -> Iterator[Document]:
    text = source.read_text()
    visible = VisibleText(text)
    page, depth = Page(visible, source.name), 0
    for kind, value, start, end in _events(text):
        if kind in ("Start", "End"):
            element = _named(value)[0]
            if element in _SKIPPED:
                depth += 1 if kind == "Start" else -1
            if element not in _INLINE:
                visible.separate("\n\n")
                page.end_block()
            if (kind, element) == ("Start", "HtmlBlock"):
                page.add(start, end)
        elif kind == "InlineHtml" and not depth:
            page.add(start, end)
        elif depth or page.skipping:
            continue
        elif kind == "Text" and value == text[start:end]:
            visible.add(start, end)
        elif kind == "Text":
            visible.add_character(value, start, end)
        elif kind in ("Code", "SoftBreak", "HardBreak"):
            is_line = kind == "HardBreak" or (kind == "SoftBreak" and source.lines)
            visible.separate("\n" if is_line else " ")
    visible.mark_lines()
    yield visible.document({"file": source.name})
