"""Sheets on which a language's entries and matches are labelled, and filing the answers.

A sheet shows the entries that match most often, and a sample of the others, each with some of its
matches. An answer is a line such as ``17 2 ynny AdvID >better headword =meaning``: the entry's
number, a verdict on the entry, ``y`` or ``n`` for each match, and then only what must change.

    0  no MWE: a free combination, a paraphrase, a name
    1  an MWE, but these words mostly meet by accident or are meant literally
    2  an MWE, about as often as not
    3  an MWE nearly wherever its words stand so

A line ``+ headword CATEGORY verdict =meaning`` adds an entry. Verdicts go to ``reviews/`` and the
matches' labels, by file, line and offsets, to ``labels/``.
"""

import argparse
import json
import random
import re
from collections import Counter, defaultdict
from itertools import pairwise

import numpy as np

from phraseme.categories import LABELS
from phraseme.lexicon.morphology import Morphology, WordClass
from scripts.ready import texts
from scripts.ready.lexicon import lexicon_of, located, matches, reviews, sample_sentences
from scripts.ready.recipe import HERE, add_arguments, recipe_of

_CONTEXT = 5
_LEAST_FIT = 0.15
_CREDIT = "# Model-labelled; see scripts/ready/review.py.\n"
_CATEGORY = "|".join(map(re.escape, LABELS))
_ANSWER = re.compile(rf"(\d+) ([0-3])(?: ([yn]+))?(?: ({_CATEGORY}))?(?: >([^=]+?))?(?: =(.*))?")
_ADDITION = re.compile(rf"\+ ?(.+?) ({_CATEGORY}) ([0-3])(?: =(.*))?")


def quoted(sentence, words) -> str:
    """The match in brackets, with a few words around it."""
    spans, text = sentence.passage.spans, sentence.text
    start = spans[max(0, words[0] - _CONTEXT)][0] - sentence.start
    parts = []
    for first, last in dict.fromkeys(spans[word] for word in words):
        parts += (
            text[start : first - sentence.start],
            "[",
            text[first - sentence.start : last - sentence.start],
            "]",
        )
        start = last - sentence.start
    end = spans[min(len(spans) - 1, words[-1] + _CONTEXT)][1] - sentence.start
    return ("".join(parts) + text[start:end]).replace("] [", " ").replace("][", "")


def place(sentence, words) -> list:
    spans = sentence.passage.spans
    return [*sentence.origin, spans[words[0]][0], spans[words[-1]][1]]


def write_sheet(recipe, frequent: int, others: int) -> None:
    words, lexicon = lexicon_of(recipe)
    dictionary, morphology, chance = (
        lexicon.dictionary,
        Morphology(**words.morphology),
        random.Random(0),
    )
    sentences = list(sample_sentences(recipe, words.splitter))
    drawn, covered = defaultdict(dict), set()
    for batch, fit, scores in matches(dictionary, morphology, sentences):
        for entry, score, (sentence, own) in zip(
            fit.entries.tolist(), scores.tolist(), located(batch, fit), strict=True
        ):
            key = sentence.origin, own[0], own[-1]
            if score >= _LEAST_FIT and score > drawn[entry].get(key, (0,))[0]:
                drawn[entry][key] = score, sentence, own
                covered.add(key)
    ranked = np.argsort(-lexicon.uses, kind="stable").tolist()
    ranked = [entry for entry in ranked if drawn[entry] and lexicon.evidence["verdict"][entry] < 0]
    rest = sorted(ranked[frequent:], key=lambda e: -(chance.random() ** (1 / lexicon.uses[e])))
    lines, key = [], {}
    for number, entry in enumerate(ranked[:frequent] + rest[:others], 1):
        count = (
            6
            if number <= frequent / 8
            else 3
            if number <= frequent / 2
            else 1 + (number <= frequent)
        )
        shown = sorted(drawn[entry].values(), key=lambda m: -(chance.random() ** (1 / m[0])))[
            :count
        ]
        lacks = "" if dictionary.meanings[entry] else " ?"
        lines.append(
            f"{number} {dictionary.headwords[entry]} {dictionary.categories[entry]}{lacks}"
        )
        lines[-1] += "".join(f" ¦ {quoted(sentence, own)}" for _, sentence, own in shown)
        key[number] = dictionary.headwords[entry], [place(s, own) for _, s, own in shown]
    (recipe.work / f"{recipe.name}.sheet.txt").write_text("\n".join(lines) + "\n", "utf-8")
    (recipe.work / f"{recipe.name}.sheet.json").write_text(json.dumps(key))
    phrases = unlisted_phrases(sentences, covered, morphology)
    (recipe.work / f"{recipe.name}.phrases.txt").write_text("; ".join(phrases), "utf-8")


def unlisted_phrases(sentences, covered, morphology, most: int = 1500) -> list[str]:
    """Runs of words that no entry matches, and that recur more than their parts would make them."""
    counts, free = Counter(), Counter()
    for sentence in sentences:
        forms = [form.lower() for form in sentence.forms]
        counts.update(forms)
        for size in 2, 3, 4:
            for at in range(len(forms) - size + 1):
                run = tuple(forms[at : at + size])
                if (sentence.origin, at, at + size - 1) not in covered and all(
                    f[0].isalpha() for f in run
                ):
                    free[run] += (
                        sentence.forms[at + 1].islower() or morphology.profile.capitalised_nouns
                    )
    total = counts.total()

    def strength(run) -> float:
        expected = total * np.prod([counts[form] / total for form in run]) ** (2 / len(run))
        return (
            free[run] ** 0.5
            * np.log(free[run] / expected)
            * (free[run] / min(map(counts.get, run))) ** 0.3
        )

    def is_phrase(run) -> bool:
        kinds = [morphology.word_class(f, morphology.analyse(f).lemmas) for f in (run[0], run[-1])]
        open_ended = kinds[1] in (WordClass.ARTICLE, WordClass.POSSESSIVE, WordClass.AUXILIARY)
        plain = len(run) == 2 and kinds[0] in (
            WordClass.ARTICLE,
            WordClass.POSSESSIVE,
            WordClass.PRONOUN,
            WordClass.AUXILIARY,
        )
        return not (open_ended or plain) and all(a != b for a, b in pairwise(run))

    runs = [run for run, count in free.items() if count > 3 and is_phrase(run)]
    return [" ".join(run) for run in sorted(runs, key=strength, reverse=True)[:most]]


def file_answers(recipe) -> None:
    key = json.loads((recipe.work / f"{recipe.name}.sheet.json").read_text())
    verdicts, path = reviews(recipe.language), HERE / "labels" / f"{recipe.language}.tsv"
    labels = {tuple(row[:-1]): row[-1] for row in texts.table(path)}
    for answers in sorted(recipe.work.glob(f"{recipe.name}.answers*.txt")):
        for line in filter(None, map(str.strip, answers.read_text("utf-8").splitlines())):
            if added := _ADDITION.fullmatch(line):
                verdicts[added[1]] = int(added[3]), added[2], "", added[4] or ""
            elif (answer := _ANSWER.fullmatch(line)) and answer[1] in key:
                headword, places = key[answer[1]]
                verdicts[headword] = int(answer[2]), *(answer[n] or "" for n in (4, 5, 6))
                # One match of a struck entry teaches the trees what junk looks like.
                marks, places = ("n", places[:1]) if answer[2] == "0" else (answer[3] or "", places)
                if len(marks) == len(places):
                    labels |= {
                        (*map(str, p), headword): m for p, m in zip(places, marks, strict=True)
                    }
                else:
                    print(f"{len(places)} labels are needed: {line}")
            else:
                print(f"not understood: {line}")
    _write_table(
        HERE / "reviews" / f"{recipe.language}.tsv", ((h, *v) for h, v in verdicts.items())
    )
    _write_table(path, ((*place, mark) for place, mark in labels.items()))


def _write_table(path, rows) -> None:
    path.parent.mkdir(exist_ok=True)
    lines = sorted("\t".join(map(str, row)).rstrip("\t") + "\n" for row in rows)
    path.write_text(_CREDIT + "".join(lines), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    add_arguments(parser)
    parser.add_argument("--frequent", type=int, default=1200, help="entries, by frequency")
    parser.add_argument("--others", type=int, default=900, help="further entries, at random")
    parser.add_argument("--file", action="store_true", help="file WORK/LANG.answers*.txt")
    arguments = parser.parse_args()
    for recipe in (recipe_of(name, arguments) for name in arguments.names):
        if arguments.file:
            file_answers(recipe)
        else:
            write_sheet(recipe, arguments.frequent, arguments.others)


if __name__ == "__main__":
    main()
