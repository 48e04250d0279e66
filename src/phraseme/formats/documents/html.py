"""HTML: inline tags are invisible, any other ends a sentence, and code is skipped."""

import re
from array import array
from collections.abc import Iterator
from html.parser import HTMLParser

from phraseme.errors import InputError
from phraseme.formats.documents import Document
from phraseme.formats.documents.visible import VisibleText
from phraseme.formats.inputs import Input

NOTES_CLASS = "phraseme-notes"
"""Of the notes that we add to an e-book, which are no part of its text."""

_BLOCK = re.compile(
    "address|article|aside|blockquote|body|button|caption|center|dd|details|dialog|div|dl|dt"
    "|fieldset|figcaption|figure|footer|form|h[1-6]|header|hgroup|hr|html|label|legend|li|main"
    "|menu|nav|ol|option|p|pre|section|summary|table|td|th|tr|ul"
)
_SKIPPED = re.compile(
    "script|style|title|template|noscript|iframe|svg|math|textarea|select|pre|code|kbd|samp|tt"
    "|del|rt|rp"
)
_VOID = re.compile("area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr")
_END_IS_OPTIONAL = re.compile("p|li|dd|dt|td|th|tr|option|rt|rp")
_NOT_DISPLAYED = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_NEWLINE = re.compile("\n")
_LETTER = re.compile(r"[^\W\d]")


class Page(HTMLParser):
    """Adds the text of HTML to a `VisibleText`. The parser fetches nothing and reads no DTD."""

    def __init__(self, visible: VisibleText, name: str) -> None:
        super().__init__()
        self.visible, self._name = visible, name
        self._open: list[str] = []
        """The skipped element that we are in, and those inside it."""
        self._raised = False
        self._line_starts = array("i")

    @property
    def skipping(self) -> bool:
        return bool(self._open)

    def end_block(self) -> None:
        """A tag left open in Markdown's running text hides nothing past its paragraph."""
        if self._open and self._open[0] not in ("pre", "script", "style"):
            self._open.clear()

    def add(self, start: int, end: int) -> None:
        """Parse a stretch of the source. As in a browser, an unfinished last tag shows nothing."""
        text = self.visible.source[start:end]
        self._line_starts = array("i", [start])
        self._line_starts.extend(start + found.end() for found in _NEWLINE.finditer(text))
        self.reset()
        try:
            # With no & the parser changes no text, so the length of each piece gives its end.
            self.feed(text.replace("&", "+"))
        except AssertionError as error:
            raise InputError(f"{self._name}: damaged HTML: {error}") from None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if self._open == [tag] and _END_IS_OPTIONAL.fullmatch(tag):
            self._open.pop()
        given = dict(attrs)
        hidden = (
            "hidden" in given
            or _NOT_DISPLAYED.search(given.get("style") or "")
            or given.get("class") == NOTES_CLASS
        )
        if not _VOID.fullmatch(tag) and (self._open or hidden or _SKIPPED.fullmatch(tag)):
            self._open.append(tag)
        self._raised = self._raised or tag == "sup"
        if tag == "br" and not self._open:
            self.visible.line_break()
        self._separate(tag)

    def handle_endtag(self, tag: str) -> None:
        if _VOID.fullmatch(tag):
            return
        # Searching only so far keeps the time linear on any nesting.
        if tag in (inner := self._open[:-100:-1]):
            del self._open[-1 - inner.index(tag) :]
        elif self._open and (_BLOCK.fullmatch(tag) or tag == "ruby"):
            # The element around it has ended.
            self._open.clear()
        self._raised = self._raised and tag != "sup"
        self._separate(tag)

    def _separate(self, tag: str) -> None:
        if _BLOCK.fullmatch(tag) and len(self._open) <= 1:
            self.visible.separate("\n\n")
        elif tag in ("code", "kbd", "samp", "tt", "math"):
            self.visible.separate(" ")

    def handle_data(self, data: str) -> None:
        # A raised number is a footnote's, and would stick to the word before it.
        if not self._open and not (self._raised and not _LETTER.search(data)):
            line, column = self.getpos()
            start = self._line_starts[line - 1] + column
            self.visible.add(start, start + len(data), references=True)


def visible_text(html: str, name: str) -> VisibleText:
    visible = VisibleText(html)
    Page(visible, name).add(int(html.startswith("\ufeff")), len(html))
    return visible


def read(source: Input) -> Iterator[Document]:
    visible = visible_text(source.read_text(), source.name)
    visible.mark_lines()
    yield visible.document({"file": source.name})
