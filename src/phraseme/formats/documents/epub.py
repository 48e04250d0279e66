"""EPUB. Each file of the spine is a chapter, and offsets count into its visible text."""

import posixpath
import re
import shutil
import zipfile
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from html import escape
from typing import IO
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import fromstring

from phraseme.corpus import Location, Mwe, Span
from phraseme.errors import InputError
from phraseme.formats.blocks import MAX_RECORD_CHARACTERS
from phraseme.formats.documents import Document, Marks
from phraseme.formats.documents.archives import open_archive
from phraseme.formats.documents.html import NOTES_CLASS, visible_text
from phraseme.formats.documents.visible import stretches, wrapped
from phraseme.formats.inputs import Input

_ENCRYPTION = "META-INF/encryption.xml"
_EPUB = 'xmlns:epub="http://www.idpf.org/2007/ops"'
_LINK_EDGE = re.compile(r"<a(?:\s[^<>]*)?(?<!/)>|</a\s*>")
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _member(archive: zipfile.ZipFile, member: str, name: str) -> bytes:
    if archive.getinfo(member).file_size > MAX_RECORD_CHARACTERS:
        raise InputError(f"{name}: {member} unpacks to more than {MAX_RECORD_CHARACTERS:,} bytes")
    with archive.open(member) as stream:
        return stream.read(MAX_RECORD_CHARACTERS)


def _spine(archive: zipfile.ZipFile, name: str) -> tuple[list[str], bool]:
    """The chapters' files in reading order, and whether the book is EPUB 3."""

    def xml(member: str) -> Element:
        return fromstring(_member(archive, member, name))

    path = xml("META-INF/container.xml").findall(".//{*}rootfile")[0].attrib["full-path"]
    package = xml(path)
    items = {item.get("id"): item for item in package.findall("{*}manifest/{*}item")}
    listed = [items[each.get("idref")] for each in package.findall("{*}spine/{*}itemref")]
    chapters = [
        posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(item.attrib["href"])))
        for item in listed
        if "html" in item.get("media-type", "html") and "nav" not in item.get("properties", "")
    ]
    if _ENCRYPTION in archive.namelist():
        # Many free books scramble their fonts, and nothing else.
        locked = xml(_ENCRYPTION).findall(".//{*}CipherReference")
        if {unquote(each.get("URI", "")) for each in locked} & set(chapters):
            raise InputError(f"{name}: encrypted (DRM)")
    return list(dict.fromkeys(chapters)), package.get("version", "").startswith("3")


def read(source: Input) -> Iterator[Document]:
    with open_archive(source) as archive:
        for number, member in enumerate(_spine(archive, source.name)[0], 1):
            html = _member(archive, member, source.name).decode()
            location: Location = {"file": source.name, "chapter": number}
            yield replace(visible_text(html, source.name).document(location), offsets=None)


def mark(source: Input, found: Iterable[Marks], stream: IO[bytes]) -> None:
    """Copy the book with each MWE underlined, and linked to a note with its meaning."""
    by_chapter: dict[str | int, list[Mwe]] = defaultdict(list)
    for location, mwes in found:
        by_chapter[location["chapter"]] += mwes
    with open_archive(source) as archive, zipfile.ZipFile(stream, "w") as copy:
        chapters, is_epub_3 = _spine(archive, source.name)
        marked = {member: by_chapter[number] for number, member in enumerate(chapters, 1)}
        for member in sorted(archive.infolist(), key=lambda each: each.filename != "mimetype"):
            entry = zipfile.ZipInfo(member.filename, member.date_time)
            entry.external_attr = member.external_attr
            if member.filename != "mimetype":
                entry.compress_type = member.compress_type
            if mwes := marked.get(member.filename, []):
                html = _member(archive, member.filename, source.name).decode()
                copy.writestr(entry, _marked(html, mwes, source.name, is_epub_3))
            else:
                with archive.open(member) as original, copy.open(entry, "w") as target:
                    shutil.copyfileobj(original, target)


def _gloss(mwe: Mwe) -> str:
    text = f"{mwe.lemma}: {mwe.meaning}" if mwe.meaning else mwe.lemma
    return escape(_NOT_XML.sub("", text))


def _marked(html: str, mwes: Sequence[Mwe], name: str, is_epub_3: bool) -> str:
    offsets = visible_text(html, name).document({}).offsets
    assert offsets is not None
    # A word of two MWEs is wrapped once, and names both.
    owners: dict[Span, list[int]] = defaultdict(list)
    for rank, mwe in enumerate(mwes):
        for start, end in dict.fromkeys(mwe.spans):
            owners[offsets[0][start], offsets[1][end - 1]].append(rank)
    words: dict[tuple[int, ...], list[Span]] = defaultdict(list)
    for span, ranks in owners.items():
        words[tuple(ranks)].append(span)
    link_edges = [(edge.start(), edge[0][1] != "/") for edge in _LINK_EDGE.finditer(html)]
    body_end, taken = html.rfind("</body"), html.count('id="phraseme-')
    notes: dict[str, str] = {}
    wrappings = []
    for group, spans in words.items():
        gloss = "; ".join(_gloss(mwes[rank]) for rank in group)
        for span in stretches(html, spans):
            edge = bisect_right(link_edges, (span[0], True))
            in_link = edge and link_edges[edge - 1][1]
            tag, link = "span", ""
            if body_end > 0 and not in_link and any(mwes[rank].meaning for rank in group):
                note = notes.setdefault(gloss, f"phraseme-{taken + len(notes) + 1}")
                tag, link = "a", f' href="#{note}"' + f' {_EPUB} epub:type="noteref"' * is_epub_3
            style = 'class="mwe" style="color:inherit;text-decoration:underline"'
            wrappings.append((span, f'<{tag} {style} title="{gloss}"{link}>', f"</{tag}>"))
    if notes:
        wrappings.append(((body_end, body_end), _notes(notes, is_epub_3), ""))
    return "".join(wrapped(html, sorted(wrappings)))


def _notes(notes: dict[str, str], is_epub_3: bool) -> str:
    """Footnotes, which a reader of EPUB 3 shows in a pop-up."""
    tag, kind = ("aside", f' {_EPUB} epub:type="footnote"') if is_epub_3 else ("div", "")
    listed = "".join(
        f'<{tag} id="{id}"{kind}><p>{text}</p></{tag}>\n' for text, id in notes.items()
    )
    return f'<div class="{NOTES_CLASS}">\n{listed}</div>\n'
