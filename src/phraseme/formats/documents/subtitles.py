"""SubRip and WebVTT. A sentence runs over cues, unless the speaker changes or there is a pause."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, pairwise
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
_LINE = re.compile(r"[^\s\ufeff][^\r\n]*")
_NEWLINE = re.compile(r"\r{0,2}\n|\r")
_WORD_TIME = re.compile(r"<[0-9:.]+><c>")
_NO_CUE = re.compile(r"(WEBVTT|NOTE|STYLE|REGION)\b")
_TAG = re.compile(r"<rt>[^<]*|</?[A-Za-z][^<>]*>|<[0-9:.]+>|\{\\[^{}]*\}|\\[hN]")
_TAGS = r"(?:<[^<>]*>|\{\\[^{}]*\}|\s)*+"
_TURN = re.compile(rf"{_TAGS}(?:[-–—](?![-\d])|>>|&gt;&gt;)")
_SOUND = re.compile(rf"{_TAGS}(?:\[[^\]]*\]|\([^)]*\)|[♪♫].*[♪♫]){_TAGS}")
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
    in_note, reached = False, -1
    for line, following in pairwise(chain(_LINE.finditer(text), [None])):
        assert line is not None
        after_blank = reached < 0 or _is_blank_between(text, reached, line.start())
        reached = line.end()
        if after_blank:
            in_note = is_vtt and bool(_NO_CUE.match(line[0]))
        if timing := _TIMING.match(line[0]):
            numbers = [int(number or 0) for number in timing.groups()[1:]]
            begins, ends = (3600 * h + 60 * m + s for h, m, s in (numbers[:3], numbers[3:]))
            cues.append(_Cue(timing[1], begins, ends))
            in_note = False
        elif _is_label(line, following, may_be_name=is_vtt and after_blank):
            continue
        elif not in_note:
            if not cues or ("-->" in line[0] and line[0][0].isdecimal()):
                number = 1 + len(_NEWLINE.findall(text, 0, line.start()))
                cause = "expected a cue, as in 00:01:02,000 --> 00:01:04,000"
                raise InputError.at(name, number, cause)
            cues[-1].lines.append(line.span())
    return cues


def _is_label(line: re.Match[str], following: re.Match[str] | None, *, may_be_name: bool) -> bool:
    """Whether this is a cue's number or name, right above its times."""
    return (
        following is not None
        and (may_be_name or line[0].strip().isdecimal())
        and bool(_TIMING.match(following[0]))
        and not _is_blank_between(line.string, line.end(), following.start())
    )


def _is_blank_between(text: str, start: int, end: int) -> bool:
    return len(_NEWLINE.findall(text, start, end)) > 1


def _spoken(text: str, cues: list[_Cue]) -> Iterator[tuple[int, Span]]:
    """Each line with its cue's index. Rolling captions repeat a line as they scroll it up."""
    is_rolling, last = bool(_WORD_TIME.search(text)), None
    for rank, cue in enumerate(cues):
        for span in cue.lines:
            words = _TAG.sub("", text[slice(*span)]).split() if is_rolling else None
            if not (is_rolling and words == last and span == cue.lines[0]):
                yield rank, span
            last = words


def read(source: Input) -> Iterator[Document]:
    text = source.read_text()
    cues = _cues(text, source.name, is_vtt=source.format == "vtt")
    visible, voice, previous, continues = VisibleText(text), "", -1, False
    for line, following in pairwise(chain(_spoken(text, cues), [None])):
        assert line is not None
        rank, (start, end) = line
        if rank != previous:
            if cues[rank].begins - cues[previous].ends > _LONGEST_PAUSE:
                visible.separate("\n\n")
            visible.landmarks.append((len(visible), {"cue": rank + 1, "time": cues[rank].time}))
            previous = rank
        if (named := _VOICE.search(text, start, end)) and named[0] != voice:
            visible.separate("\n\n")
            voice = named[0]
        if opening := (_LEADING_DOTS if continues else _TURN).match(text, start, end):
            visible.separate(" " if continues else "\n\n")
            start = opening.end()
        # Dots on both sides of a break say that the sentence goes on.
        dots = _TRAILING_DOTS.search(text, start, end)
        continues = bool(dots and following and _LEADING_DOTS.match(text, *following[1]))
        if dots and continues:
            end = dots.start()
        separator = "\n\n" if _SOUND.fullmatch(text, start, end) else "\n" if source.lines else " "
        visible.separate(separator)
        for tag in _TAG.finditer(text, start, end):
            visible.add(start, tag.start(), references=True)
            visible.separate(" " * tag[0].startswith("\\"))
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
