"""What 200 sentences of another domain do for a model, there and on its old test file:

python -m benchmarks.adaptation en DATA/dimsum/tweets.cupt DATA/streusle/test.cupt

Each of four stretches of the new file is learnt in turn, and the rest of that file is scored.
"""

import argparse
from statistics import fmean

import phraseme
from phraseme import Sentence
from phraseme.categories import is_verbal
from phraseme.evaluation.evaluation import annotated
from phraseme.views.tables import Table, percent

SIZE, STRETCHES, MOST = 200, 4, 1500


def bare(path):
    sentences = list(annotated(path, "gold data"))[:MOST]
    return [Sentence.from_words(s.forms).with_mwes(s.mwes) for s in sentences]


def f_score(tagger, gold):
    if all(is_verbal(mwe.category) for sentence in gold for mwe in sentence.mwes):
        tagger = tagger.using(only="verbal")
    return phraseme.evaluate(gold, tagger.tag(gold)).mwe.f


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in "base", "new", "old":
        parser.add_argument(name)
    parser.add_argument("--system", help="which of the language's ready models is the base")
    arguments, figures = parser.parse_args(), []
    base = phraseme.load(arguments.base, system=arguments.system)
    new, old = bare(arguments.new), bare(arguments.old)
    for start in range(0, SIZE * STRETCHES, SIZE):
        adapted = phraseme.train(
            new[start : start + SIZE], base=arguments.base, system=arguments.system
        )
        rest = new[:start] + new[start + SIZE :]
        figures.append(
            [f_score(tagger, gold) for gold in (rest, old) for tagger in (base, adapted)]
        )
    rows = [[str(number), *map(percent, row)] for number, row in enumerate(figures, 1)]
    rows.append(["mean", *(percent(fmean(column)) for column in zip(*figures, strict=True))])
    titles = ["stretch", "new, before", "new, after", "old, before", "old, after"]
    print(Table("", titles, rows).markdown())


if __name__ == "__main__":
    main()
