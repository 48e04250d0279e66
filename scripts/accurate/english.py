"""The English course: first what the teacher makes of modern text, then people's labels."""

from phraseme.reproduce.data import letters
from phraseme.systems import Progress
from phraseme.systems.settings import AccurateSettings
from scripts.accurate import lessons, teacher
from scripts.accurate.annotate import kept_for_scoring
from scripts.accurate.course import Course, Lesson, Stage
from scripts.accurate.lessons import some
from scripts.ready import english as written
from scripts.ready import texts
from scripts.ready.__main__ import home
from scripts.ready.recipe import Recipe

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
TEXTS = {"ud/English-EWT": 12_000, "raw/en/tatoeba": 14_000, "raw/en/framenet": 3_000}
"""How many sentences of each the teacher labels."""
_IDIOMATIC_USES = 8_500


def _text(recipe: Recipe) -> list[Lesson]:
    """The treebank's web text holds the sentences of two corpora, which are left out."""
    splitter, drawn = lessons.fast_model(home(recipe)).splitters["en"], []
    taken = kept_for_scoring(recipe) | {letters(s) for s in recipe.corpora["streusle/train"]}
    for name, count in TEXTS.items():
        lines = [line for line in texts.lines(recipe.data, name) if line.count(" ") > 3]
        sentences = (splitter.sentence(line, origin=(name, 1)) for line in some(lines, count))
        drawn += [lessons.unmarked(s.forms) for s in sentences if letters(s) not in taken]
    return lessons.short(drawn)


def english(recipe: Recipe, progress: Progress) -> Course:
    idiomatic, literal = recipe.kept("magpie", lambda: lessons.magpie(recipe.data))
    matches, _ = recipe.kept("matches", lambda: lessons.labelled_matches(recipe))
    whole, verbal = recipe.kept("corpora", lambda: lessons.corpora(recipe))
    unlabelled = [*idiomatic[:_IDIOMATIC_USES], *literal, *matches]
    taught = recipe.kept(
        "taught", lambda: teacher.labelled(unlabelled + _text(recipe), recipe, progress)
    )
    examples = [lessons.lesson(s.forms, s.mwes) for s in written.examples()]
    others = some(idiomatic[_IDIOMATIC_USES:], _IDIOMATIC_USES)
    broad = [*taught, *others, *whole, *verbal, *examples]
    close = [*some(taught, len(taught) // 2), *3 * whole, *2 * verbal, *examples]
    close += 3 * lessons.written_posts(recipe)
    settings = AccurateSettings(
        encoder=ENCODER, layers=6, tuned_layers=6, batch_size=32, learning_rate=3e-4
    )
    stages = [Stage({"en": broad}, 1, 2.5e-4), Stage({"en": close}, 1, 1.5e-4)]
    return Course("en", settings, stages)
