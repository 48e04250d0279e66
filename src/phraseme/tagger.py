"""A loaded model, and the ways to hand it text."""

import hashlib
import os
import tempfile
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from phraseme import models
from phraseme.categories import (
    INVENTORIES,
    UNCATEGORISED,
    Kinds,
    check_kinds,
    in_edition,
    is_of_kind,
    split_kinds,
)
from phraseme.corpus import Mwe, Sentence
from phraseme.errors import InputError, ModelError, UsageError
from phraseme.files import StrPath
from phraseme.finder import Finder
from phraseme.formats import Source
from phraseme.formats.plain import MAX_SENTENCE_WORDS
from phraseme.languages import NAMES, UNKNOWN, language_code
from phraseme.lexicon.cache import indexed
from phraseme.lexicon.dictionary import Dictionary
from phraseme.lexicon.entries import Entry
from phraseme.lexicon.headwords import Headwords
from phraseme.lexicon.members import EntryParser
from phraseme.lexicon.reading import Lexicon, entries_of
from phraseme.models import storage
from phraseme.models.storage import Card, Model
from phraseme.text.words import Splitter

_BATCH_WORDS = 20_000


@dataclass(frozen=True, slots=True)
class Options:
    """How a model is used, as opposed to what it has learnt."""

    lang: str | None = None
    lexicon: tuple[Entry, ...] = field(default=(), repr=False)
    min_score: float | None = None
    edition: str | None = None
    only: tuple[str, ...] = ()
    without: tuple[str, ...] = ()

    def wants(self, category: str) -> bool:
        chosen = not self.only or any(is_of_kind(category, kind) for kind in self.only)
        return chosen and not any(is_of_kind(category, kind) for kind in self.without)


class Tagger:
    """Finds MWEs. Get one from `load` or `train`; it is safe to share between threads."""

    def __init__(self, model: Model, options: Options, finder: Finder | None = None) -> None:
        if options.min_score is not None and not 0 <= options.min_score <= 1:
            raise UsageError(f"the least score must be from 0 to 1, not {options.min_score}")
        if options.edition not in (None, *INVENTORIES):
            raise UsageError(
                f"unknown edition {options.edition!r}; choose from {', '.join(INVENTORIES)}"
            )
        if kinds := options.only + options.without:
            check_kinds(kinds, [*model.card.categories, *(e.category for e in options.lexicon)])
        self.model, self.options = model, options
        self._wants = lru_cache(1000)(options.wants)
        self._packed: tuple[tuple[str, bytes], ...] = ()
        languages = model.card.languages
        self._language = languages[0] if len(languages) == 1 else None
        if options.lang is not None and list(languages) != [UNKNOWN]:
            self._language = language_code(options.lang)
            if self._language not in languages:
                self.model = _with_language(model, self._language)
        self._finder = finder
        if finder is None and (self._language or options.lexicon):
            self._finder = Finder(self.model, self.language, self._users_list())

    def _users_list(self) -> Dictionary | None:
        if not self.options.lexicon:
            return None
        parser = EntryParser(self.model.morphology(self.language), self.splitter)
        return indexed(self.options.lexicon, parser, self._model_fingerprint)

    @property
    def card(self) -> Card:
        return self.model.card

    @property
    def language(self) -> str:
        if self._language is None:
            known = ", ".join(self.card.languages)
            raise UsageError(f"the model has several languages; choose one of {known} with --lang")
        return self._language

    @property
    def splitter(self) -> Splitter:
        return self.model.splitters[self.language]

    def using(
        self,
        *,
        lang: str | None = None,
        lexicon: Lexicon | None = None,
        min_score: float | None = None,
        edition: str | None = None,
        only: Kinds | None = None,
        without: Kinds | None = None,
        system: str | None = None,
    ) -> Tagger:
        """A tagger with the options that are given changed. See `load`.

        It shares this one's model, unless ``system`` picks another of the language's ready models.
        """
        changes: dict[str, Any] = {"lang": lang, "min_score": min_score, "edition": edition}
        changes["lexicon"] = None if lexicon is None else tuple(entries_of(lexicon))
        for name, kinds in ("only", only), ("without", without):
            changes[name] = None if kinds is None else split_kinds(kinds)
        changes = {name: value for name, value in changes.items() if value is not None}
        if system not in (None, self.card.system):
            language = lang or self.language
            if not models.is_ready(self.card):
                raise _other_system(self.card, system)
            options = replace(replace(self.options, **changes), lang=language)
            return Tagger(models.load(models.folder_of(language, system), language), options)
        finder = None if {"lang", "lexicon"} & set(changes) else self._finder
        return Tagger(self.model, replace(self.options, **changes), finder)

    def tag(self, text: str | Iterable[Sentence], *, lines: bool = False) -> list[Sentence]:
        """The sentences of a text, or those given, each with its MWEs.

        ``lines`` makes each line of the text one sentence.
        """
        if isinstance(text, str):
            text = self.split(text, lines=lines)
        return list(self.stream(text))

    def tag_texts(self, texts: Iterable[str], *, lines: bool = False) -> Iterator[list[Sentence]]:
        """`tag` for each of many texts, in batches: several times faster for short ones."""
        documents = (list(self.split(text, lines=lines)) for text in texts)
        for batch in _batches(documents, lambda d: 1 + sum(len(s.forms) for s in d)):
            tagged = self.stream(sentence for document in batch for sentence in document)
            for document in batch:
                yield [next(tagged) for _ in document]

    def tag_file(
        self,
        path: StrPath,
        format: str | None = None,
        *,
        encoding: str = "utf-8",
        lines: bool = False,
        column: str | None = None,
    ) -> Iterator[Sentence]:
        """Stream the tagged sentences of a file in any format that `read` takes."""
        source = Source(path, format, encoding, lines, column=column)
        return self.stream(source.sentences(self.splitter))

    def split(self, text: str, *, lines: bool = False) -> Iterator[Sentence]:
        """Untagged sentences, split into words as the training corpus was."""
        return Source(stated_format="text", lines=lines, content=text).sentences(self.splitter)

    def stream(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        """Tag sentences as they come, in constant memory."""
        language, edition = self.language, self.options.edition
        assert self._finder is not None
        for number, batch in enumerate(_batches(sentences, _checked_length)):
            if not number and self._finder.is_foreign(batch):
                name = NAMES.get(language, language)
                warnings.warn(f"{batch[0].origin[0]} does not seem to be in {name}", stacklevel=2)
            found = self._finder.find(batch, self.options.min_score)
            for sentence, mwes in zip(batch, found, strict=True):
                mwes = [mwe for mwe in mwes if self._wants(mwe.category)]
                if edition:
                    named = ((mwe, _in_edition(mwe, edition)) for mwe in mwes)
                    mwes = [replace(mwe, category=name) for mwe, name in named if name]
                yield sentence.with_mwes(mwes)

    def describe(self, sentence: Sentence) -> Sentence:
        """An annotated sentence whose MWEs have their headword, meaning, `seen` and `listed`."""
        assert self.language and self._finder is not None
        return self._finder.describe(sentence)

    def save(self, folder: StrPath, *, tagging_only: bool = False) -> None:
        """Write the model, without this tagger's options. Only another model is ever replaced.

        ``tagging_only`` leaves out the weights that only further training and a GPU need.
        """
        storage.save(self.model, Path(folder), tagging_only=tagging_only)

    def fingerprint(self) -> str:
        """Equal for taggers that have the same model and options."""
        options = self.options, self.options.lexicon
        return hashlib.sha256(repr((self._model_fingerprint(), options)).encode()).hexdigest()

    def _model_fingerprint(self) -> str:
        card = self.card
        # A model that has never been saved has no hashes on its card.
        hashes = card.files or {
            name: hashlib.sha256(content).hexdigest()
            for name, content in self._files()
            if name != storage.CARD
        }
        model = card.system, sorted(card.settings.items()), sorted(hashes.items())
        return hashlib.sha256(repr((model, self._language)).encode()).hexdigest()

    def __reduce__(self) -> tuple[Any, ...]:
        """A tagger travels as its model's files, so that processes need not share a disk."""
        return _unpack, (self._files(), self.options)

    def _files(self) -> tuple[tuple[str, bytes], ...]:
        if not self._packed:
            with tempfile.TemporaryDirectory() as scratch:
                self.save(folder := Path(scratch, "model"))
                paths = sorted(path for path in folder.rglob("*") if path.is_file())
                self._packed = tuple(
                    (p.relative_to(folder).as_posix(), p.read_bytes()) for p in paths
                )
        return self._packed

    def __repr__(self) -> str:
        return f"<Tagger {self.card.system} {','.join(self.card.languages)}>"


@lru_cache(maxsize=1)
def _unpack(packed: tuple[tuple[str, bytes], ...], options: Options) -> Tagger:
    """Cached, so that a worker that is sent the same tagger with each task loads it once."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for name, content in packed:
            Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, name).write_bytes(content)
        return Tagger(storage.load(Path(scratch)), options)


def _with_language(model: Model, language: str) -> Model:
    """The model for a language that it was not trained on, with no habits of word splitting."""
    lack = f"the model knows {', '.join(model.card.languages)}, not {language!r}"
    if not model.system.any_language:
        raise UsageError(lack)
    if language not in model.splitters:
        warnings.warn(f"{lack}; it will find fewer MWEs, from its encoder alone", stacklevel=4)
    return replace(
        model,
        splitters={**model.splitters, language: Splitter.of(language)},
        headwords={**model.headwords, language: Headwords(language=language, entries={}, verbs={})},
    )


def _in_edition(mwe: Mwe, edition: str) -> str | None:
    """An entry with no category is not dropped: an edition's idiom is the nearest that it has."""
    return in_edition(
        "VID" if mwe.category == UNCATEGORISED and mwe.listed else mwe.category, edition
    )


def _other_system(card: Card, system: str | None) -> UsageError:
    return UsageError(
        f"this model is `{card.system}`, not `{system}`; --system picks among ready models"
    )


def _checked_length(sentence: Sentence) -> int:
    if not isinstance(sentence, Sentence):
        raise TypeError("expected a text or sentences; for a list of texts, use tag_texts")
    if len(sentence.forms) > MAX_SENTENCE_WORDS:
        raise InputError.at(
            *sentence.origin, f"a sentence of more than {MAX_SENTENCE_WORDS:,} words"
        )
    return len(sentence.forms)


def _batches[T](items: Iterable[T], size: Callable[[T], int]) -> Iterator[Sequence[T]]:
    batch, total = [], 0
    for item in items:
        batch.append(item)
        total += size(item)
        if total >= _BATCH_WORDS:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def load(
    model: StrPath,
    *,
    lang: str | None = None,
    lexicon: Lexicon | None = None,
    min_score: float | None = None,
    edition: str | None = None,
    only: Kinds | None = None,
    without: Kinds | None = None,
    system: str | None = None,
) -> Tagger:
    """Load a ready model by its language, or a trained one from its folder.

    ``lang`` picks one language of a multilingual model. ``lexicon`` adds your own expressions.
    ``min_score`` replaces the model's threshold. ``edition`` renames the categories as that PARSEME
    edition does, and drops the MWEs that it has no category for. ``only`` keeps some kinds of MWE
    and ``without`` drops some: categories, prefixes such as ``LVC``, or the groups ``verbal``,
    ``nonverbal`` and ``names``. ``system`` picks among a language's ready models.
    """
    folder, code = Path(model), lang
    if not isinstance(model, os.PathLike) and not (folder / storage.CARD).exists():
        try:
            code = language_code(model)
        except UsageError:
            raise ModelError(f"{model}: neither a model folder nor a known language") from None
        folder = models.folder_of(model, system)
        if len(storage.read_card(folder).languages) > 1:
            lang = lang or code
    elif system is not None and (card := storage.read_card(folder)).system != system:
        raise _other_system(card, system)
    kinds = split_kinds(only or ()), split_kinds(without or ())
    options = Options(lang, tuple(entries_of(lexicon)), min_score, edition, *kinds)
    return Tagger(models.load(folder, code), options)
