"""What the columnar formats share: one row a word, with comments, ranges and empty nodes."""

import re
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from phraseme.corpus import Mwe, Passage, Sentence, Table
from phraseme.errors import InputError
from phraseme.formats import codes
from phraseme.formats.blocks import Block

MWE = "PARSEME:MWE"
CONLLU = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
CUPT = (*CONLLU, MWE)
MAX_ROWS = 400_000
"""In one sentence: twice the most words that are tagged, for ranges and comments."""

Other = tuple[int, str | Mapping[str, str]]

_RANGE = re.compile(r"([0-9]{1,18})-([0-9]{1,18})")
_EMPTY_NODE = re.compile(r"[0-9]+\.[0-9]+")
_HEADER = re.compile(r"#\s*global\.columns\s*=(.*)")
_RUN_ON_HEADER = re.compile(r"(\t[^\t\n#\ufeff]+)\ufeff?(?=# global\.columns = )")
_CELL_BREAK = re.compile(r"[\t\r\n]")
_IDS = tuple(str(n) for n in range(1, 1001))


@dataclass(slots=True)
class Rows:
    """One sentence's rows, as read."""

    header: tuple[str, ...]
    columns: dict[str, Sequence[str]]
    others: list[Other]
    origin: tuple[str, int]

    def error(self, word: int, cause: str) -> InputError:
        return InputError.at(self.origin[0], line_of(word, self.others, self.origin[1]), cause)

    def sentence(self, *, annotated: bool, declared: bool = False) -> Sentence:
        table = Table(self.columns, self.others, self.header if declared else None)
        sentence = Sentence(self.columns["FORM"], table, (), annotated, self.origin)
        return sentence.with_mwes(mwes) if (mwes := self.mwes()) else sentence

    def mwes(self) -> list[Mwe]:
        """The MWEs in the MWE column. A code on a range counts for each of its words."""
        cells = self.columns.get(MWE, ())
        marked = []
        if cells.count("*") < len(cells):
            marked = [(i, cell) for i, cell in enumerate(cells) if cell != "*" and cell != "_"]
        for before, row in self.others:
            if not isinstance(row, str) and row.get(MWE, "*") not in "*_" and "-" in row["ID"]:
                last = int(row["ID"].partition("-")[2])
                marked[:0] = [(i, row[MWE]) for i in range(before, last)]
        marks = []
        for index, cell in sorted(marked, key=lambda mark: mark[0]):
            try:
                marks.append((index, codes.parse_cell(cell)))
            except ValueError as error:
                raise self.error(index, str(error)) from None
        return codes.decode(marks) if marks else []


def line_of(word: int, others: Sequence[Other], first_line: int) -> int:
    return first_line + word + sum(before <= word for before, _ in others)


def declared_header(line: str) -> tuple[str, ...] | None:
    found = _HEADER.match(line) if "global.columns" in line else None
    return tuple(found[1].split()) if found else None


def ids(length: int) -> Sequence[str]:
    return _IDS[:length] if length <= len(_IDS) else tuple(map(str, range(1, length + 1)))


def parse(block: Block, header: tuple[str, ...]) -> list[Rows]:
    """The sentences of a block. ``header`` holds until a ``# global.columns`` comment."""
    text = block.text.replace("\n\ufeff", "\n").removeprefix("\ufeff")
    if text.count("global.columns") > text.startswith("#"):
        # A file with no last newline, concatenated with the next.
        text = _RUN_ON_HEADER.sub(r"\1\n", text)
    if len(text) > 2 * MAX_ROWS:
        _refuse_long_sentences(text, block)
    sentences: list[Rows] = []
    words: list[list[str]] = []
    others: list[Other] = []
    first_line = 0
    opened = block.context.startswith("#")
    width, id_at = len(header), _id_position(header)
    for number, line in enumerate([*text.split("\n"), ""], block.line):
        cells = line.split("\t")
        if len(cells) == width and id_at >= 0 and cells[id_at].isdecimal():
            words.append(cells)
        elif not line or line.isspace() or (words and declared_header(line)):
            if words:
                origin = block.name, first_line or number - len(words)
                sentences.append(_finish(header, words, others, origin))
                words, others, first_line = [], [], 0
            elif any(not isinstance(other, str) for _, other in others):
                raise InputError.at(block.name, first_line, "a range or empty node with no words")
            if declared := declared_header(line):
                header, width, id_at = _adopt(declared, block.name, number)
        elif line[0] == "#" and (id_at == 0 or len(cells) != width):
            # In concatenated files the same header recurs, as a comment.
            if (declared := declared_header(line)) and not (opened and declared == header):
                header, width, id_at = _adopt(declared, block.name, number)
                opened = True
            else:
                first_line = first_line or number - len(words)
                others.append((len(words), line))
        elif len(cells) != width:
            cause = f"{len(cells)} columns, header declares {width}; columns are split by tabs"
            raise InputError.at(block.name, number, cause)
        elif id_at < 0:
            words.append(cells)
        elif _RANGE.fullmatch(cells[id_at]) or _EMPTY_NODE.fullmatch(cells[id_at]):
            first_line = first_line or number - len(words)
            others.append((len(words), dict(zip(header, cells, strict=True))))
        else:
            cause = f"bad ID {cells[id_at][:40]!r}; expected 3, 3-4 or 3.1"
            raise InputError.at(block.name, number, cause)
    closing = [row for _, row in others if isinstance(row, str) and not declared_header(row)]
    if sentences and closing:
        # Comments that no sentence follows stay below the last, after its blank line.
        last = sentences[-1]
        last.others += [(len(last.columns["FORM"]), row) for row in ("", *closing)]
    elif closing and block.offset:
        warnings.warn(f"{block.name}:{block.line}: comments with no sentence", stacklevel=2)
    return sentences


def _refuse_long_sentences(text: str, block: Block) -> None:
    line = block.line
    for record in re.split(r"(?<=\n)[ \t]*\n", text):
        if (size := record.count("\n")) > MAX_ROWS:
            raise InputError.at(block.name, line, f"a sentence of more than {MAX_ROWS:,} rows")
        line += size + 1


def _id_position(header: tuple[str, ...]) -> int:
    return header.index("ID") if "ID" in header else -1


def _adopt(header: tuple[str, ...], name: str, line: int) -> tuple[tuple[str, ...], int, int]:
    if "FORM" not in header or len(set(header)) < len(header):
        raise InputError.at(name, line, "the header must name FORM, and each column once")
    return header, len(header), _id_position(header)


def _finish(
    header: tuple[str, ...], words: list[list[str]], others: list[Other], origin: tuple[str, int]
) -> Rows:
    rows = Rows(header, dict(zip(header, zip(*words, strict=True), strict=True)), others, origin)
    expected = ids(len(words))
    if (given := rows.columns.get("ID", expected)) != expected:
        word = next(
            i for i, pair in enumerate(zip(given, expected, strict=True)) if len({*pair}) > 1
        )
        hint = "; is a blank line missing?" if given[word] == "1" else ""
        raise rows.error(word, f"word ID {given[word][:40]} where {word + 1} should be{hint}")
    for rank, (before, row) in enumerate(others):
        if not isinstance(row, str) and (found := _RANGE.fullmatch(row["ID"])):
            line, first, last = origin[1] + before + rank, int(found[1]), int(found[2])
            if first != before + 1 or not first <= last <= len(words):
                raise InputError.at(origin[0], line, f"range {found[0]} lacks its words")
            if first == last:
                warnings.warn(f"{origin[0]}:{line}: range {found[0]} covers one word", stacklevel=2)
    return rows


def table_of(sentence: Sentence) -> Table:
    """A sentence's rows; raw text gets ranges and ``SpaceAfter=No`` from its offsets."""
    if not isinstance(passage := sentence.source, Passage):
        return passage
    passage = passage.without_markup()
    spans = list(passage.spans)
    comments = {"place": sentence.place} if sentence.location else {}
    comments["text"] = passage.text
    others: list[Other] = [(0, " ".join(f"# {k} = {v}".split())) for k, v in comments.items()]
    misc: list[str] = []
    for span, group in groupby(spans):
        first, last = len(misc), len(misc) + len(list(group))
        space = "SpaceAfter=No" if last < len(spans) and spans[last][0] == span[1] else "_"
        if last - first > 1:
            form = " ".join(passage.quote([span]).split()) or "_"
            others.append((first, {"ID": f"{first + 1}-{last}", "FORM": form, "MISC": space}))
        misc += [space] if last - first == 1 else ["_"] * (last - first)
    forms = sentence.forms
    if _CELL_BREAK.search("".join(forms)):
        forms = [_CELL_BREAK.sub(" ", form) for form in forms]
    return Table({"FORM": forms, "MISC": misc}, others)


def mwe_column(sentence: Sentence, table: Table) -> tuple[Sequence[str], bool]:
    """The MWE cells to write, and whether they are the file's own, with its numbering."""
    length, own = len(sentence.forms), table.columns.get(MWE)
    if not sentence.annotated and not sentence.mwes:
        return own or ["_"] * length, own is not None
    if own and "_" not in own and all(mwe.score is None for mwe in sentence.mwes):
        read = Rows((), {MWE: own}, list(table.others), sentence.origin).mwes()
        if sorted((m.words, m.category) for m in read) == sorted(
            (m.words, m.category) for m in sentence.mwes
        ):
            return own, True
    return codes.encode(sentence.mwes, length, "*"), False


def numbered(text: str, blank: str, number: int) -> str:
    """Put a number into the first line of a sentence, if that is the ``blank`` one for its ID."""
    return f"{blank[:-1]}{number}\n{text[len(blank) :]}" if text.startswith(blank) else text


def render(
    header: Sequence[str], columns: Mapping[str, Sequence[str]], others: Sequence[Other]
) -> str:
    length = len(columns["FORM"])
    blank = ["_"] * length
    cells = [ids(length) if name == "ID" else columns.get(name, blank) for name in header]
    lines = list(map("\t".join, zip(*cells, strict=True)))
    for before, row in reversed(others):
        line = row if isinstance(row, str) else "\t".join([row.get(n, "_") for n in header])
        lines.insert(before, line)
    return "\n".join(lines) + "\n\n"
