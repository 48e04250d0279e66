"""The English model on 150 everyday sentences: ``python -m benchmarks.everyday_english``.

An MWE is found if one prediction has exactly its words, articles aside. A look-alike is left alone
if no prediction has two of its words.
"""

from collections import Counter
from pathlib import Path

import phraseme
from phraseme.views.tables import Table, percent
from scripts.ready.marked import read_marked

LITERAL = "literal look-alikes"


def main():
    tagger, right, total = phraseme.load("en"), Counter(), Counter()
    for kind, text, marked in read_marked(Path(__file__).with_suffix(".txt")):
        [sentence] = tagger.tag(text, lines=True)
        words = {i for i, word in enumerate(sentence.words) if word.start in marked}
        articles = {
            i for i, form in enumerate(sentence.forms) if form.lower() in ("a", "an", "the")
        }
        if kind == LITERAL:
            passed = all(len(words & {*mwe.words}) < 2 for mwe in sentence.mwes)
        else:
            passed = any({*mwe.words} - articles == words - articles for mwe in sentence.mwes)
        for name in (kind, *["all MWEs"] * (kind != LITERAL)):
            right[name] += passed
            total[name] += 1
    names = sorted(total, key=lambda name: (name == LITERAL, name == "all MWEs"))
    rows = [[n, f"{right[n]} of {total[n]}", percent(right[n] / total[n])] for n in names]
    print(Table("", ["", "found, or left alone", "%"], rows).markdown())


main()
