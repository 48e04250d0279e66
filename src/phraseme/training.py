"""Training any system, from files or sentences to a tagger."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, cast

from phraseme import models, systems
from phraseme.categories import Kinds, check_kinds, split_kinds
from phraseme.corpus import Sentence
from phraseme.errors import InputError, UsageError
from phraseme.evaluation.evaluation import Corpus, annotated, evaluate, name_of, several
from phraseme.evaluation.folders import language_folders
from phraseme.files import StrPath
from phraseme.languages import UNKNOWN, language_code
from phraseme.lexicon.headwords.learning import learn_headwords
from phraseme.lexicon.reading import Lexicon, entries_of
from phraseme.models import storage
from phraseme.models.storage import Card, Model
from phraseme.systems import Job, Progress, Silent
from phraseme.systems.epochs import clear_checkpoint
from phraseme.systems.scope import EVERYTHING, TARGET, scoped, settle_kinds
from phraseme.systems.settings import Settings, settings_for
from phraseme.tagger import Options, Tagger, load
from phraseme.text.learning import learn_splitter


@dataclass(frozen=True, slots=True)
class Marked:
    """A training corpus, with what its annotators marked.

    ``marks`` is ``everything``; ``target``, for one expression a sentence; or kinds as for
    ``only``, such as ``verbal`` or ``VPC,IRV``.
    """

    corpus: Corpus
    marks: Kinds = ()


Corpora = Corpus | Marked | Iterable[Corpus | Marked]
Data = Corpora | Mapping[str, Corpora]
"""Corpora, or corpora by language. A folder stands for a release: ``<LANG>/train.cupt``."""


def train(
    data: Data,
    out: StrPath | None = None,
    *,
    lang: str | None = None,
    dev: Data = (),
    system: str | None = None,
    base: StrPath | None = None,
    seed: int = 0,
    lexicon: Lexicon | None = None,
    word_classes: Mapping[str, str] | None = None,
    encoding: str = "utf-8",
    progress: Progress | None = None,
    **settings: Any,
) -> Tagger:
    """Train a system and, given ``out``, save it there. ``settings`` are the system's own.

    ``system`` is `fast` by default. `fast` and `accurate` also take a ``lexicon`` of listed
    expressions, and ``word_classes``, from lemmas to their usual UPOS tag and any classes of
    meaning as a noun and as a verb, as in ``{"walk": "VERB act motion"}``. ``base`` names a ready
    model or a folder to go on from, which brings all of those. The same data and seed give the same
    model.
    """
    progress, start = progress or Silent(), None
    if base is not None:
        given = {"lexicon": lexicon, "word_classes": word_classes, **settings}
        start = _base(base, system, [name for name, value in given.items() if value is not None])
        system, known = start.card.system, start.card.languages
        lang = lang or (known[0] if len(known) == 1 else None)
    system = system or models.DEFAULT_SYSTEM
    chosen, kind = settings_for(system, settings), systems.named(system)
    if lexicon is not None and not kind.takes_lexicon:
        raise UsageError(f"a lexicon works with `fast` and `accurate`, not {system}")
    if seed < 0:
        raise UsageError(f"the seed must be at least 0, not {seed}")
    if out is not None:
        storage.check_target(Path(out))
    sources, dev_sources = _by_language(data, lang, "train"), _by_language(dev, lang, "dev")
    if not sources:
        raise UsageError("there is nothing to train on")
    if list(dev_sources) == [UNKNOWN] and len(sources) == 1:
        dev_sources = {next(iter(sources)): dev_sources[UNKNOWN]}
    if strangers := set(dev_sources) - set(sources):
        raise UsageError(
            f"dev data for {min(strangers)}, but training data for {', '.join(sources)}"
        )
    if start and (strangers := set(sources) - set(start.card.languages)):
        raise UsageError(
            f"the base model knows {', '.join(start.card.languages)}, but the data is in "
            f"{min(strangers).replace(UNKNOWN, 'no stated language')}"
        )
    if UNKNOWN in sources and kind.uses_lemmas and not start:
        progress.note("no language given, so no lemmas are used; --lang makes a better model")
    inherited = start.card.categories if start else {}
    corpora, described = _training_data(sources, encoding, inherited, progress)
    dev_corpora = {
        language: [s for corpus in _read(group, "dev data", encoding) for s in corpus]
        for language, group in dev_sources.items()
    }
    _refuse_overlap(corpora, dev_corpora)
    checkpoint = None
    if out is not None and kind.keeps_checkpoints and not start:
        checkpoint = Path(f"{Path(out).resolve()}.checkpoint")
    job = Job(corpora, dev_corpora, seed, checkpoint=checkpoint, progress=progress)
    if start:
        from phraseme.adaptation import from_base  # It imports LightGBM, which takes a while.

        model = from_base(start, job)
    else:
        job = replace(job, lexicon=entries_of(lexicon), word_classes=word_classes or {})
        model = _from_nothing(system, chosen, job)
    card, scores = replace(model.card, data=[*described, *model.card.data]), dict(model.card.scores)
    for language, gold in dev_corpora.items():
        result = evaluate(gold, Tagger(model, Options(language)).tag(gold))
        scores[language] = {"method": "dev data", **result.mwe.as_json()}
    tagger = Tagger(replace(model, card=replace(card, scores=scores)), Options())
    # Under torchrun every process ends with the same weights, and the first one saves them.
    if out is not None and (not kind.keeps_checkpoints or os.environ.get("RANK", "0") == "0"):
        tagger.save(out)
        if checkpoint:
            clear_checkpoint(checkpoint)
    return tagger


def _base(name: StrPath, system: str | None, options: Sequence[str]) -> Model:
    if options:
        raise UsageError(f"{options[0]} does not go with a base model, which keeps its own")
    model = load(name, system=system).model
    if not systems.named(model.card.system).adapts:
        raise UsageError(f"a `{model.card.system}` model cannot serve as a base; train it anew")
    return model


def _from_nothing(system: str, settings: Settings, job: Job) -> Model:
    """Its card credits only a model that its encoder starts from, and has that one's licence."""
    stated = asdict(settings)
    start = None
    if "encoder" in stated and Path(stated["encoder"], storage.CARD).is_file():
        start = storage.verify(Path(stated["encoder"]))
    splitters = {code: learn_splitter(corpus, code) for code, corpus in job.train.items()}
    trained = systems.module(system).train(replace(job, splitters=splitters), settings)
    categories = Counter(m.category for c in job.train.values() for s in c for m in s.mwes)
    card = Card(
        system=system,
        languages=list(job.train),
        categories=dict(categories.most_common()),
        settings=stated,
        seed=job.seed,
        data=start.data if start else [],
        scores=trained.scores,
        licence=start.licence if start else "",
    )
    headwords = {
        language: learn_headwords(corpus, splitters[language], job.word_classes)
        for language, corpus in job.train.items()
    }
    return Model(card, trained.system, splitters, headwords)


def _is_folder(corpus: Corpus) -> bool:
    return isinstance(corpus, str | os.PathLike) and Path(corpus).is_dir()


def _by_language(data: Data, lang: str | None, part: str) -> dict[str, list[Marked]]:
    groups = data.items() if isinstance(data, Mapping) else [(UNKNOWN, data)]
    sources: dict[str, list[Marked]] = {}
    for name, corpora in groups:
        language = language_code(lang if lang and name == UNKNOWN else name)
        for item in [corpora] if isinstance(corpora, Marked) else several(cast(Corpus, corpora)):
            given = item if isinstance(item, Marked) else Marked(item)
            found: Mapping[str, Corpus] = {language: given.corpus}
            if _is_folder(given.corpus):
                folder = name_of(given.corpus)
                found = language_folders(Path(folder), part)
                found = {code: path for code, path in found.items() if language in (code, UNKNOWN)}
                if not found:
                    raise InputError(f"{folder}: a folder must hold <LANG>/{part}.cupt")
            for code, source in found.items():
                sources.setdefault(code, []).append(Marked(source, given.marks))
    return sources


def _read(group: Sequence[Marked], role: str, encoding: str) -> list[list[Sentence]]:
    corpora = [list(annotated(source.corpus, role, encoding=encoding)) for source in group]
    if not any(sentence.mwes for corpus in corpora for sentence in corpus):
        raise InputError(f"{name_of(group[0].corpus)}: has no MWEs, so it cannot serve as {role}")
    return corpora


def _training_data(
    sources: Mapping[str, Sequence[Marked]],
    encoding: str,
    inherited: Mapping[str, int],
    progress: Progress,
) -> tuple[dict[str, list[Sentence]], list[Mapping[str, Any]]]:
    """Each language's sentences with their scopes, and what the card says of each corpus."""
    read = {code: _read(group, "training data", encoding) for code, group in sources.items()}
    categories = {m.category for own in read.values() for c in own for s in c for m in s.mwes}
    kinds = {}
    for language, group in sources.items():
        stated = [split_kinds(source.marks) for source in group]
        for own in set(stated) - {EVERYTHING, TARGET}:
            check_kinds(own, categories)
        kinds[language] = settle_kinds(read[language], stated, categories, inherited)
    if not inherited and {own for group in kinds.values() for own in group} == {TARGET}:
        # Nothing else would show the model what is not an MWE.
        kinds = {language: [EVERYTHING] * len(group) for language, group in kinds.items()}
    described: list[Mapping[str, Any]] = []
    for language, group in sources.items():
        for source, sentences, own in zip(group, read[language], kinds[language], strict=True):
            about = {
                "name": Path(name_of(source.corpus)).name,
                "language": language,
                "words": sum(len(sentence.forms) for sentence in sentences),
                "mwes": sum(len(sentence.mwes) for sentence in sentences),
            }
            if own != EVERYTHING:
                about["marks"] = ",".join(own)
                progress.note(f"{about['name']} marks only: {about['marks']}")
            described.append(about)
    return {code: scoped(read[code], kinds[code], code) for code in sources}, described


def _refuse_overlap(train: systems.Corpora, dev: systems.Corpora) -> None:
    for language, sentences in dev.items():
        known = {tuple(sentence.forms) for sentence in train[language]}
        for name in {sentence.origin[0] for sentence in sentences}:
            shared = [tuple(s.forms) in known for s in sentences if s.origin[0] == name]
            if sum(shared) > 0.9 * len(shared):
                raise InputError(
                    f"{name}: {sum(shared)} of its {len(shared)} sentences are in the training "
                    "data, so it cannot serve as dev data"
                )
