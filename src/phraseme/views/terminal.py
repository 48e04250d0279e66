"""Highlighted text: an MWE's words are bold and coloured, and an underline bridges its gaps."""

import re

from phraseme.corpus import Sentence
from phraseme.views.glossary import describe, remarks
from phraseme.views.segments import gapped_text, segments

_COLOURS = (36, 33, 35, 32, 34, 31)
_CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_SPACES = re.compile(r"\s+")


def inert(text: str) -> str:
    """Spell out the characters that a terminal would obey, except tab and newline."""
    return _CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def one_line(text: str) -> str:
    return inert(_SPACES.sub(" ", text))


def render(sentence: Sentence, *, colour: bool) -> str:
    """Without colour, the words are in numbered brackets."""

    def styled(text: str, style: str, index: int) -> str:
        return f"\x1b[{style};{_COLOURS[index % len(_COLOURS)]}m{text}\x1b[0m" if colour else text

    passage, parts = sentence.passage, []
    for segment in segments(passage, sentence.mwes):
        text = one_line(segment.text)
        if segment.members and not colour:
            text = f"[{text}]{','.join(str(index + 1) for index in segment.members)}"
        elif segment.members:
            text = styled(text, "1;4", segment.members[-1])
        elif segment.gaps and colour:
            text = f"\x1b[4m{text}\x1b[0m"
        parts.append(text)
    lines = ["".join(parts)]
    for index, mwe in enumerate(sentence.mwes):
        written = styled(f"{index + 1} {one_line(gapped_text(passage, mwe))}", "1", index)
        label = describe(mwe.category).label
        details = [mwe.lemma, f"{mwe.category} ({label})" if label else mwe.category, *remarks(mwe)]
        lines.append(f"  {written} → {'  '.join(map(one_line, details))}")
        if mwe.meaning:
            lines.append(f"    “{one_line(mwe.meaning)}”")
    return "\n".join(lines) + "\n"
