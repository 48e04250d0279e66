"""Word documents: paragraphs in reading order, those of tables too, then footnotes and endnotes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO

from defusedxml.ElementTree import fromstring, iterparse

from phraseme.formats.documents import Document
from phraseme.formats.documents.archives import open_archive
from phraseme.formats.inputs import Input

_DEEPEST = 1000
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_SKIPPED = ("del", "moveFrom", "Fallback", "rt", "oMath", "pPrChange", "rPrChange")
"""Deleted text, the second copy of a text box, readings above words, formulas, and old styles."""
_CODE_STYLE = re.compile("code|verbatim|preformatted|tok$", re.IGNORECASE)


@dataclass(slots=True)
class _Paragraph:
    parts: list[str] = field(default_factory=list)
    is_code: bool = False
    hides_run: bool = False


def _paragraphs(stream: IO[bytes]) -> Iterator[str]:
    # A text box puts paragraphs inside a paragraph.
    paragraphs = [_Paragraph()]
    elements, skipped = [], 0
    for event, element in iterparse(stream, ("start", "end")):
        tag, paragraph = element.tag.rpartition("}")[2], paragraphs[-1]
        if event == "start":
            elements.append(element)
            if len(elements) > _DEEPEST:
                raise ValueError("its elements nest too deeply")
            skipped += tag in _SKIPPED
            if tag == "p":
                paragraphs.append(_Paragraph())
            elif tag == "r":
                paragraph.hides_run = False
            continue
        elements.pop()
        skipped -= tag in _SKIPPED
        value = next((v for key, v in element.items() if key.endswith("}val")), "")
        if tag == "p":
            paragraphs.pop()
            if not skipped:
                yield "" if paragraph.is_code else "".join(paragraph.parts)
        elif skipped:
            pass
        elif tag == "pStyle":
            paragraph.is_code = bool(_CODE_STYLE.search(value))
        elif (tag == "vanish" and value not in ("0", "false")) or (
            tag == "rStyle" and _CODE_STYLE.search(value)
        ):
            paragraph.hides_run = True
        elif elements and elements[-1].tag.endswith("}r") and not paragraph.hides_run:
            paragraph.parts.append(element.text or "" if tag == "t" else _CHARACTERS.get(tag, ""))
        # Dropping what has been read keeps memory flat.
        if elements:
            elements[-1].remove(element)


def read(source: Input) -> Iterator[Document]:
    with open_archive(source) as archive:
        with archive.open("_rels/.rels") as stream:
            relations = fromstring(stream.read(1_000_000))
        [main] = [
            r.attrib["Target"] for r in relations if r.attrib["Type"].endswith("/officeDocument")
        ]
        if not main.lstrip("/").startswith("word/"):
            raise ValueError(f"its main part is {main}")
        notes = [f"word/{kind}.xml" for kind in ("footnotes", "endnotes")]
        number = 0
        for member in (main.lstrip("/"), *(n for n in notes if n in archive.namelist())):
            with archive.open(member) as stream:
                for text in filter(str.strip, _paragraphs(stream)):
                    number += 1
                    yield Document(text, {"file": source.name, "paragraph": number})
