"""Telling formats by their extensions and first bytes, so that a wrong one is refused by name."""

import re

from phraseme import files
from phraseme.errors import InputError
from phraseme.files import StrPath

_ALIASES = {
    "txt": "text",
    "ndjson": "jsonl",
    "jsonlines": "jsonl",
    "htm": "html",
    "xhtml": "html",
    "md": "markdown",
    "tab": "tsv",
    "pq": "parquet",
    "xlsm": "xlsx",
}

_FOREIGN = re.compile(
    "json|xml|yaml|yml|tei|tmx|xlf|xliff|ipynb|tex|rtf|mht|mhtml|eml|warc|ass|ssa|sub|ttml"
    "|doc|docm|odt|ods|odp|xls|xlsb|ppt|pptx|pages|numbers|mobi|azw|azw3|fb2|djvu|ps"
    "|zip|tar|tgz|7z|rar|zst|lz4|br|arrow|feather|orc|avro|sqlite|db|pkl|pickle|npy|npz|h5|spacy"
    "|png|jpg|jpeg|gif|webp|svg|tif|tiff|mp3|mp4|mkv|wav"
)
"""The extensions of formats that we neither read nor write. Any other says nothing."""

_SIGNATURES = {
    b"%PDF-": "a PDF file",
    b"PK\3\4": "a ZIP archive, as DOCX, EPUB and XLSX files are",
    b"PAR1\x15": "a Parquet file",
    b"\x1f\x8b": "compressed with gzip",
    b"BZh91AY&SY": "compressed with bzip2",
    b"\xfd7zXZ": "compressed with xz",
    b"\x28\xb5\x2f\xfd": "compressed with Zstandard",
    b"7z\xbc\xaf": "a 7z archive",
    b"\xd0\xcf\x11\xe0": "an old or encrypted Microsoft Office file",
    b"{\\rtf": "an RTF file",
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"SQLite format 3\0": "an SQLite database",
}

_OPENINGS = {
    "cupt": r"# (global\.columns|source_sent_id) =|1(\t[^\t\n]+){10}",
    "conllu": r"# (sent_id|newdoc id) =|1(\t[^\t\n]+){9}",
    "jsonl": r'\s*\{\s*"[^"\n]*"\s*:',
    "vtt": r"WEBVTT\s",
    "srt": r"\s*\d+\s+\d+:\d\d:\d\d[,.]\d+ *-->",
    "html": r"(?i:\s*(<\?xml[^>]*>\s*)?<(!doctype html|html[ >]))",
}


def told_by(path: StrPath) -> str:
    """The name of the format that an extension stands for, or else the extension itself."""
    extension = files.extension(path)
    return _ALIASES.get(extension, extension)


def is_foreign(name: str) -> bool:
    return bool(_FOREIGN.fullmatch(name))


def refuse_binary(head: bytes, name: str) -> None:
    for signature, kind in _SIGNATURES.items():
        if head.startswith(signature):
            raise InputError(f"{name}: this is {kind}, which its name does not say")


def refuse_markup(head: str, name: str) -> None:
    """For input that is taken as text only because nothing says otherwise."""
    for format, opening in _OPENINGS.items():
        if re.match(opening, head[:2000].removeprefix("\ufeff")):
            cause = f"this looks like {format}, not text; name its format with --from"
            raise InputError.at(name, 1, cause)
