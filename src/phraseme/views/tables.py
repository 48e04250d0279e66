"""One kind of table, laid out for a terminal, Markdown, LaTeX or HTML."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from phraseme.views.terminal import one_line

_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "–": "--",
}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "λ": r"$\lambda$"}
_LATEX |= {mark: "\\" + mark for mark in "&%$#_{}"}


def percent(share: float | None) -> str:
    return "" if share is None else f"{100 * share:.1f}"


@dataclass(frozen=True, slots=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""

    def _cells(self) -> list[list[str]]:
        return [[one_line(cell) for cell in row] for row in (self.header, *self.rows)]

    def _right(self) -> list[bool]:
        """Which columns hold figures."""
        columns = range(len(self.header))
        return [
            i > 0 and any(row[i][:1].isdigit() or row[i][1:2].isdigit() for row in self.rows)
            for i in columns
        ]

    def text(self) -> str:
        cells = self._cells()
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        cells.insert(1, ["─" * width for width in widths])
        layout = list(zip(widths, self._right(), strict=True))
        lines = [
            "  ".join(
                c.rjust(w) if r else c.ljust(w) for c, (w, r) in zip(row, layout, strict=True)
            )
            for row in cells
        ]
        parts = [one_line(self.title), *map(str.rstrip, lines), one_line(self.note)]
        return "\n".join(filter(None, parts)) + "\n"

    def markdown(self) -> str:
        def safe(text: str) -> str:
            return re.sub(r"([\\|*_`<>\[\]&])", r"\\\1", one_line(text))

        cells = [[safe(cell) for cell in row] for row in self._cells()]
        cells.insert(1, ["---:" if right else "---" for right in self._right()])
        table = "\n".join(f"| {' | '.join(row)} |" for row in cells)
        return "\n\n".join(filter(None, [safe(self.title), table, safe(self.note)])) + "\n"

    def latex(self) -> str:
        header, *rows = (
            "{}" + " & ".join("".join(_LATEX.get(c, c) for c in cell) for cell in row) + r" \\"
            for row in self._cells()
        )
        columns = "".join("r" if right else "l" for right in self._right())
        lines = [
            f"% {one_line(self.title)} {one_line(self.note)}",
            rf"\begin{{tabular}}{{{columns}}}",
        ]
        lines += [r"\hline", header, r"\hline", *rows, r"\hline", r"\end{tabular}"]
        return "\n".join(lines) + "\n"

    def html(self) -> str:
        rows = "".join(
            "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row) + "</tr>"
            for tag, row in [("th", self.header), *(("td", row) for row in self.rows)]
        )
        note = f'<p class="note">{escape(self.note)}</p>' if self.note else ""
        table = f'<div class="wide"><table>{rows}</table></div>'
        return f"<h2>{escape(self.title)}</h2>{table}{note}\n"
