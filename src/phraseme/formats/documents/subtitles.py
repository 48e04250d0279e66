"""SubRip and WebVTT. A sentence runs over cues, unless the speaker changes or there is a pause."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import IO

from phraseme.corpus import Span
from phraseme.errors import InputError
from phraseme.formats.documents import Document, Marks
from phraseme.formats.documents.visible import VisibleText, stretches, wrapped
from phraseme.formats.inputs import Input

_LONGEST_PAUSE = 5
"""Seconds between two cues of one sentence."""

_TIME = r"(?:(\d{1,4}):)?(\d\d?):(\d\d?)(?:[,.:]\d{1,3})?"
_TIMING = re.compile(rf"\s*({_TIME})\s*--?>\s*{_TIME}")
_LINE = re.compile(r"\ufeff?([^\r\n]*)(?:\r*\n|\r|$)")
_NO_CUE = re.compile(r"(WEBVTT|NOTE|STYLE|REGION)\b")
_TAG = re.compile(r"<rt>[^<]*|</?[A-Za-z][^<>]*>|<[0-9:.]+>|\{\\[^{}]*\}")
_TAGS = r"(?:<[^<>]*>|\{\\[^{}]*\}|\s)*+"
_TURN = re.compile(rf"{_TAGS}(?:[-–—](?![-\d])|>>|&gt;&gt;)")
_SOUND = re.compile(rf"{_TAGS}(?:\[[^\]]*\]|\([^)]*\)){_TAGS}")
_VOICE = re.compile(r"<v[ .][^<>]*>")
_LEADING_DOTS = re.compile(rf"{_TAGS}(?:\.\.\.|…)")
_TRAILING_DOTS = re.compile(r"(?:\.\.\.|…)(?:</\w+>|\s)*+$")


@dataclass(slots=True)
class _Cue:
    time: str
    begins: int
    ends: int
    lines: list[Span] = field(default_factory=list)


def _cues(text: str, name: str, *, is_vtt: bool) -> list[_Cue]:
    cues: list[_Cue] = []
    lines = [found.span(1) for found in _LINE.finditer(text)]
    timings = [_TIMING.match(text, *span) for span in lines]
    in_note, after_blank = False, True
    for number, (span, timing, following) in enumerate(
        zip(lines, timings, [*timings[1:], None], strict=True), 1
    ):
        line = text[slice(*span)].strip()
        if after_blank and line:
            in_note = is_vtt and bool(_NO_CUE.match(line))
        if timing:
            h, m, s, hours, minutes, seconds = (int(n or 0) for n in timing.groups()[1:])
            cues.append(
                _Cue(timing[1], 3600 * h + 60 * m + s, 3600 * hours + 60 * minutes + seconds)
            )
            in_note = False
        elif following and (line.isdecimal() or (is_vtt and after_blank)):
            pass  # The cue's number or name.
        elif line and not in_note:
            if not cues or ("-->" in line and line[0].isdecimal()):
                raise InputError.at(
                    name, number, "expected a cue, as in 00:01:02,000 --> 00:01:04,000"
                )
            cues[-1].lines.append(span)
        after_blank = not line
    return cues


def read(source: Input) -> Iterator[Document]:
    text, is_vtt = source.read_text(), source.format == "vtt"
    cues = _cues(text, source.name, is_vtt=is_vtt)
    lines = [(rank, span) for rank, cue in enumerate(cues) for span in cue.lines]
    visible, voice, previous, continues = VisibleText(text), "", -1, False
    for i, (rank, (start, end)) in enumerate(lines):
        cue = cues[rank]
        if rank != previous:
            if cue.begins - cues[previous].ends > _LONGEST_PAUSE:
                visible.separate("\n\n")
            visible.landmarks.append((len(visible), {"cue": rank + 1, "time": cue.time}))
            previous = rank
        if (named := _VOICE.search(text, start, end)) and named[0] != voice:
            visible.separate("\n\n")
            voice = named[0]
        if opening := (_LEADING_DOTS if continues else _TURN).match(text, start, end):
            visible.separate(" " if continues else "\n\n")
            start = opening.end()
        # Dots on both sides of a break say that the sentence goes on.
        dots = _TRAILING_DOTS.search(text, start, end)
        continues = bool(
            dots and i + 1 < len(lines) and _LEADING_DOTS.match(text, *lines[i + 1][1])
        )
        if dots and continues:
            end = dots.start()
        separator = "\n\n" if _SOUND.fullmatch(text, start, end) else "\n" if source.lines else " "
        visible.separate(separator)
        for tag in _TAG.finditer(text, start, end):
            visible.add(start, tag.start(), references=True)
            start = tag.end()
        visible.add(start, end, references=True)
        visible.separate(separator)
    yield visible.document({"file": source.name})


def mark(source: Input, found: Iterable[Marks], stream: IO[bytes]) -> None:
    """Copy the subtitles with the words of each MWE underlined."""
    text = source.read_text()
    spans = [span for _, mwes in found for mwe in mwes for span in mwe.spans]
    underlined = [(span, "<u>", "</u>") for span in stretches(text, spans)]
    stream.writelines(part.encode() for part in wrapped(text, underlined))
