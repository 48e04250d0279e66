"""Which rows of a table are entries, and which columns hold what.

Titles decide where there are any. A layout with two readings is refused, because the wrong one
would lose an entry or gain one without a sign.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from phraseme.categories import FROM_1_0, INVENTORIES, LABELS
from phraseme.corpus import REJECTED
from phraseme.errors import InputError
from phraseme.text.lemmas import unaccented


class Row(NamedTuple):
    line: int
    cells: Sequence[str]
    unquoted: str = ""
    """The line, if commas part its cells and no quotation marks show that they were meant to."""

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


class Record(NamedTuple):
    line: int
    expression: str
    category: str = ""
    meaning: str = ""
    checksum: str = ""


_TITLES = {
    "expression": "expression lemma mwe idiom phrase term headword entry entries collocation "
    "multiwordexpression phrasalverb ausdruck redewendung locution expresion modismo espressione "
    "expressao uitdrukking",
    "category": "category categories type label kategorie categorie categoria",
    "meaning": "meaning definition gloss translation bedeutung sens signification significado "
    "significato betekenis",
    "checksum": "checksum",
}
_ROLES = {title: role for role, titles in _TITLES.items() for title in titles.split()}
_CATEGORIES = {
    name.lower()
    for name in (
        *LABELS,
        *LABELS.values(),
        *FROM_1_0,
        *INVENTORIES["2.0"],
        REJECTED,
        *("idiom", "phrase", "expression", "term", "proverb", "collocation", "compound"),
        *("noun", "verb", "adjective", "adverb", "light verb", "noun phrase", "not mwe"),
    )
}
_NO_LETTERS = re.compile(r"\(.*\)|[\W_]")
_NUMBER = re.compile(r"#?\d[-\d.,/]*\)?")
_NO_ENTRY = re.compile(r"#+ |```|[-=_*]+$")
"""A comment, a Markdown fence or a rule."""
_PHRASE = re.compile(r"([^\s\d.:]+ ){1,4}[^\s\d.:]+")
_HEADING = re.compile(
    r"\b(idioms|expressions|phrases|mwes|collocations|verbs|glossary|lexicon|word ?list)\b|:$",
    re.IGNORECASE,
)
_MOST_HEADING_ROWS = 20
_ADD_TITLES = "put titles such as expression, category and meaning above the columns"


def role_of(title: str) -> str | None:
    """What a column of this title holds: one of `Record`'s fields, or None."""
    word = _NO_LETTERS.sub("", unaccented(title).lower())
    return _ROLES.get(word) or _ROLES.get(word.removesuffix("s"))


def is_category(cell: str) -> bool:
    """Whether a cell is a category by a common name. A list may have categories of its own too."""
    return cell.lower() in _CATEGORIES


@dataclass(frozen=True, slots=True)
class Layout:
    name: str
    rows: Sequence[Row]
    """Those that hold anything."""
    before_gap: frozenset[int]
    """The rows, by line, that have an empty row between them and the next."""

    @classmethod
    def of(cls, name: str, rows: Iterator[Row]) -> Layout:
        filled: list[Row] = []
        ends = set()
        for row in rows:
            if any(row.cells):
                if len(row.filled) > 1 or not _NO_ENTRY.match(row.filled[0]):
                    filled.append(row)
            elif filled:
                ends.add(filled[-1].line)
        return cls(name, filled, frozenset(ends - {row.line for row in filled[-1:]}))

    @property
    def header(self) -> int | None:
        """The index of the row of column titles. Of several, the first with the most titles."""
        top = range(min(len(self.rows), _MOST_HEADING_ROWS))
        found = [at for at in top if _is_header(self.rows[at], self.rows[at + 1 : at + 200])]
        return max(found, key=lambda at: len(self.rows[at].filled) > 1, default=None)

    @property
    def may_be_list(self) -> bool:
        """False for notes and figures, where few rows have a category or a short phrase."""
        hits = [any(is_category(c) or _PHRASE.fullmatch(c) for c in row.cells) for row in self.rows]
        return 2 * sum(hits) > len(hits)

    def records(self) -> Iterator[Record]:
        if (at := self.header) is None:
            return self._untitled(self._below_heading())
        header = self.rows[at]
        rows = [row for row in self.rows[at + 1 :] if row.filled != header.filled]
        self._check_above(header, self.rows[:at])
        if len(header.filled) > 1:
            return self._titled(header, rows)
        # One title: of the only column, whose commas are then text, or of the whole table.
        if len(header.cells) == 1 and not any(is_category(row.cell(1)) for row in rows):
            rows = [
                Row(row.line, [row.unquoted]) if _follows_comma(row, 1) else row for row in rows
            ]
        return self._untitled(rows)

    def _refuse(self, row: Row, cause: str) -> InputError:
        return InputError.at(self.name, row.line, cause)

    def _check_above(self, header: Row, above: Sequence[Row]) -> None:
        """What stands above the titles is skipped, so it must not look like an entry."""
        set_apart = bool(above) and above[-1].line in self.before_gap
        for row in above:
            first, *rest = row.filled
            if rest:
                suspect = any(map(is_category, rest)) or (" " in first and first.islower())
            else:
                suspect = len(header.filled) == 1 and not (set_apart or _HEADING.search(first))
            if suspect:
                cause = f"{first!r} stands above the column titles of row {header.line}"
                raise self._refuse(row, f"{cause}; move it below them, or delete it")

    def _titled(self, header: Row, rows: Sequence[Row]) -> Iterator[Record]:
        roles = [role_of(title) for title in header.cells]
        others = [roles.index(role) if role in roles else None for role in Record._fields[2:]]
        expression = self._expression_column(header, roles, rows)
        category, meaning, _ = others
        uses = Counter(row.cell(category) for row in rows)
        for row in rows:
            if row.unquoted and any(row.cells[len(header.cells) :]):
                cause = f"more cells than the {len(header.cells)} titles of row {header.line}"
                raise self._refuse(row, f"{cause}; put a cell with a comma in quotation marks")
            if not row.cell(expression) and (row.cell(category) or row.cell(meaning)):
                raise self._refuse(row, f"nothing under the title {header.cells[expression]!r}")
            if category == expression + 1 and not _follows_comma(header, category):
                self._check_uncut(row, category, uses)
            yield Record(row.line, row.cell(expression), *map(row.cell, others))

    def _expression_column(self, header: Row, roles: list[str | None], rows: Sequence[Row]) -> int:
        wanted = "expression" if "expression" in roles else None
        columns = [i for i, role in enumerate(roles) if role == wanted]
        if len(columns) > 1:
            columns = [i for i in columns if _mostly_multiword([row.cell(i) for row in rows])]
        if len(columns) != 1:
            cause = "these titles do not tell which column holds the expressions"
            raise self._refuse(header, f"{cause}; give one column alone the title expression")
        return columns[0]

    def _check_uncut(self, row: Row, column: int, uses: Counter[str]) -> None:
        cell = row.cell(column)
        if _follows_comma(row, column) and uses[cell] == 1 and not is_category(cell):
            cause = f"{cell!r} may be a category or the rest of the expression"
            advice = "put the expression in quotation marks, or save the list as .txt"
            raise self._refuse(row, f"{cause}; {advice}")

    def _below_heading(self) -> Sequence[Row]:
        """The rows of a list with no column titles, without a heading such as "My idioms"."""
        top = self.rows[:3]
        size = next((n for n, row in enumerate(top, 1) if row.line in self.before_gap), 1)
        if len(self.before_gap) > 1 or any(len(row.filled) > 1 for row in top[:size]):
            size = 1
        heading, rest = self.rows[:size], self.rows[size:]
        if not rest or len(heading[0].filled) > 1:
            return self.rows
        text = heading[0].filled[0]
        set_apart = self.before_gap == {heading[-1].line}
        narrower = all(len(row.filled) > 1 for row in rest)
        capital = text[0].isupper() and not any(row.filled[0][0].isupper() for row in rest)
        named = _HEADING.search(text)
        if set_apart and narrower and text[0].isupper():
            return rest
        if named and size == 1 and (heading[0].line in self.before_gap or narrower or capital):
            return rest
        if named or set_apart + narrower + capital > 1:
            cause = f"{text!r} may be a heading or an entry"
            raise self._refuse(heading[0], f"{cause}; delete it, or {_ADD_TITLES}")
        return self.rows

    def _untitled(self, rows: Sequence[Row]) -> Iterator[Record]:
        """An expression and perhaps a category, in either order, after any running number."""
        rows = [_from_first_filled(row) for row in rows]
        numbered = [len(row.cells) > 1 and _NUMBER.fullmatch(row.cells[0]) for row in rows]
        if len(rows) > 1 and all(numbered[1:]) and not numbered[0]:
            raise self._refuse(rows[0], f"these seem to be titles, but unknown ones; {_ADD_TITLES}")
        if all(numbered):
            rows = [row._replace(cells=row.cells[1:]) for row in rows]
        swapped = all(is_category(row.cell(0)) and row.cell(1) for row in rows)
        expression, category = (1, 0) if swapped else (0, 1)
        uses = Counter(row.cell(category) for row in rows)
        # Categories come back; meanings and examples do not.
        recurring = 2 * len(uses.keys() - {""}) <= len(rows) - uses[""]
        if _has_unknown_titles(rows, category, uses):
            cause = f"{rows[0].cell(expression)!r} may be a column title or an entry"
            raise self._refuse(rows[0], f"{cause}; {_ADD_TITLES}")
        for row in rows:
            cell = row.cell(category)
            if row.cell(expression) in (*LABELS, REJECTED):
                raise self._refuse(row, "a category where an expression should be")
            self._check_uncut(row, category, uses)
            if _NUMBER.fullmatch(cell) or (" " in cell and not (recurring or is_category(cell))):
                raise self._refuse(row, f"{cell!r} may not be a category; {_ADD_TITLES}")
            yield Record(row.line, row.cell(expression), cell)


def _is_header(row: Row, below: Sequence[Row]) -> bool:
    """Titles, and not an entry whose category is "idiom" or "label"."""
    titled = {i: role for i, cell in enumerate(row.cells) if (role := role_of(cell))}
    first = row.cells.index(row.filled[0])
    if not titled or len(set(titled.values())) > 1:
        return bool(titled)
    column, role = next(iter(titled.items()))
    title, own = row.cells[column], [other.cell(column) for other in below]
    if column == first and role == "expression":
        return len(row.filled) == 1 or not (own and all(map(is_category, own)))
    if column == first:
        return len(row.filled) > 1
    if title.lower() in (cell.lower() for cell in own):
        return False
    if role == "expression":
        entries_first = _mostly_multiword([other.cell(first) for other in (row, *below)])
        return _mostly_multiword(own) and not (entries_first and " " in row.cells[first])
    return " " not in row.cells[first] or title[0].isupper() or title in ("category", "meaning")


def _has_unknown_titles(rows: Sequence[Row], category: int, uses: Counter[str]) -> bool:
    """Whether the first row alone has one word and a category that is like no other."""
    if len(rows) < 2 or " " in rows[0].cell(0) or not (cell := rows[0].cell(category)):
        return False
    rest = [row.cell(0) for row in rows[1:]]
    return uses[cell] == 1 and not is_category(cell) and _mostly_multiword(rest)


def _mostly_multiword(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell]
    return 2 * sum(" " in cell and not is_category(cell) for cell in filled) > len(filled)


def _follows_comma(row: Row, column: int) -> bool:
    """Whether a cell follows a comma and a space, as the next clause of a saying would."""
    return bool(row.cell(column)) and f", {row.cell(column)}" in row.unquoted


def _from_first_filled(row: Row) -> Row:
    return row._replace(cells=row.cells[row.cells.index(row.filled[0]) :])
