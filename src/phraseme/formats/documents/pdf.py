"""The text layer of a PDF, by PDFium. Offsets count into the text of a page."""

import re
import threading
import warnings
from collections.abc import Container, Iterator
from contextlib import closing
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

from phraseme.errors import InputError
from phraseme.formats.documents import Document
from phraseme.formats.inputs import Input

_PDFIUM = threading.Lock()
"""The library is not safe for threads."""
_LINE = re.compile(r"[^\r\n]*[^\s]")
_BROKEN = re.compile(r"\b(\w++)[\x02\ufffe](?=(\w*))")
"""PDFium puts one of these for a hyphen at the end of a line, as it joins the two lines."""
_COMPOUND = re.compile(r"\b(\w++)-(?=(\w+))")
_CONTROL = re.compile("[\0-\x08\x0e-\x1f\ud800-\udfff]")


class _Line(NamedTuple):
    text: str
    first_bottom: float
    last_bottom: float
    """Of its last character, which is lower if a broken word took in the next line."""
    first_height: float
    last_height: float


def _lines(page: pypdfium2.PdfTextPage) -> Iterator[_Line]:
    # Character by character, since only so does an index in the text give the character's box.
    codes = (raw.FPDFText_GetUnicode(page.raw, i) for i in range(page.count_chars()))
    text = "".join([chr(code) if code < 0x110000 else "\ufffd" for code in codes])
    for found in _LINE.finditer(text):
        start = found.end() - len(found[0].lstrip())
        first, last = (page.get_charbox(i, loose=True) for i in (start, found.end() - 1))
        whole = found[0].encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        yield _Line(whole, first[1], last[1], first[3] - first[1], last[3] - last[1])


def _text(lines: list[_Line]) -> str:
    """A PDF marks no paragraphs, so a wider step or another type size stands for a blank line."""
    steps = [above.last_bottom - below.first_bottom for above, below in pairwise(lines)]
    usual = median_low([step for step in steps if step > 1] or [0])
    parts = [lines[0].text]
    for (above, below), step in zip(pairwise(lines), steps, strict=True):
        low, high = sorted((above.last_height, below.first_height))
        apart = step > 1.3 * usual or below.text.startswith("•") or (step > 1 and high > 1.2 * low)
        # Where a line starts in lower case, the sentence goes on, however wide the step.
        parts += ["\n\n" if apart and not below.text[0].islower() else "\n", below.text]
    return "".join(parts)


def _mended(text: str, compounds: Container[tuple[str, str]]) -> str:
    """A broken word keeps its hyphen before a capital, or if the document has it so elsewhere."""

    def joined(found: re.Match[str]) -> str:
        is_compound = (
            not found[2][:1].islower() or (found[1].lower(), found[2].lower()) in compounds
        )
        return found[1] + "-" * is_compound

    return _CONTROL.sub(" ", _BROKEN.sub(joined, text))


def _pages(pdf: pypdfium2.PdfDocument) -> Iterator[str | None]:
    """Each page's text, or None for one that has only pictures."""
    for index in range(len(pdf)):
        with closing(pdf[index]) as page, closing(page.get_textpage()) as layer:
            if lines := list(_lines(layer)):
                yield _text(lines)
            else:
                yield None if any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])) else ""


def read(source: Input) -> Iterator[Document]:
    with source.open_binary() as stream, _PDFIUM:
        try:
            pdf = pypdfium2.PdfDocument(stream)
        except pypdfium2.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise InputError(f"{source.name}: encrypted with a password") from None
            raise
        with closing(pdf):
            pages = list(_pages(pdf))
    if not any(pages):
        raise InputError(f"{source.name}: no text layer; if it is scanned, run OCR on it first")
    if scanned := pages.count(None):
        lack = f"{scanned} of {len(pages)} pages have pictures and no text; are they scanned?"
        warnings.warn(f"{source.name}: {lack}", stacklevel=2)
    compounds = {pair for text in pages for pair in _COMPOUND.findall((text or "").lower())}
    for number, text in enumerate(pages, 1):
        yield Document(_mended(text or "", compounds), {"file": source.name, "page": number})
