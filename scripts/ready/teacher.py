"""More English to learn from: modern raw text, labelled by a tuned encoder.

STREUSLE is small and all web reviews. `accurate` generalises from it far better than `fast` does,
above all to names and compounds, and `fast` gains from its labels.
"""

import random

import phraseme
from phraseme import Mwe, Sentence
from phraseme.reproduce.data import letters
from scripts.ready import texts
from scripts.ready.recipe import Recipe

ENCODER = "FacebookAI/roberta-base"
_WORDS = {"raw/en/framenet": 330_000, "raw/en/tatoeba": 70_000, "raw/en/commonvoice": 50_000}


def taught(recipe: Recipe) -> list[Sentence]:
    return recipe.kept("taught", lambda: _label(recipe))


def _label(recipe: Recipe) -> list[Sentence]:
    folder = recipe.work / f"{recipe.name}.teacher"
    if not folder.exists():
        parts = [part for name, part in recipe.corpora.items() if name.startswith("streusle")]
        bare = [Sentence(s.forms, s.passage).with_mwes(s.mwes) for part in parts for s in part]
        phraseme.train(bare, folder, lang=recipe.language, system="accurate", encoder=ENCODER)
    teacher, sentences = phraseme.load(folder), []
    for name, wanted in _WORDS.items():
        lines = list(texts.lines(recipe.data, name))
        random.Random(0).shuffle(lines)
        for line in lines:
            sentence = teacher.splitter.sentence(line, origin=(name, 1))
            if wanted > 0 and sentence.forms and letters(sentence) not in recipe.held_out:
                sentences.append(sentence)
                wanted -= len(sentence.forms)
    tagged = teacher.stream(sentences)
    return [s.with_mwes(Mwe(mwe.words, mwe.category) for mwe in s.mwes) for s in tagged]
