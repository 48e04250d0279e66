"""What can be run over files: tagging, converting and extracting."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any, Protocol

from phraseme import output
from phraseme.corpus import Sentence
from phraseme.files import StrPath
from phraseme.formats import Source
from phraseme.lexicon.extraction import Extraction, write_lexicon
from phraseme.tagger import Options, Tagger


class Task(Protocol):
    @property
    def tagger(self) -> Tagger | None: ...

    @property
    def format(self) -> str: ...

    def on(self, sources: Sequence[Source]) -> Task:
        """This task, made ready for these inputs."""

    def keeps(self, source: Source) -> bool:
        """Whether nothing is lost if the output replaces this input."""

    def work(self, sentences: Sequence[Sentence]) -> Any:
        """One block's result, in any process. Sentences with no words stand for empty records."""

    def finish(self, results: Iterable[Any], path: StrPath) -> None:
        """Write the results of all blocks, which come in order."""


@dataclass(frozen=True, slots=True)
class Tagging:
    """Tag and write; with no tagger, only convert."""

    tagger: Tagger | None
    format: str
    original: Source | None = None
    """The document of which the output is a copy."""

    def on(self, sources: Sequence[Source]) -> Tagging:
        return replace(self, original=output.original_of(sources, self.format))

    def keeps(self, source: Source) -> bool:
        return output.is_lossless(source, self.format, tagging=self.tagger is not None)

    def work(self, sentences: Sequence[Sentence]) -> list[Any]:
        results: Iterable[Sentence] = sentences
        if self.tagger:
            tagged = self.tagger.stream(sentence for sentence in sentences if sentence.forms)
            results = (next(tagged) if s.forms else s.with_mwes(()) for s in sentences)
        return list(output.render(results, self.format, self.original))

    def finish(self, results: Iterable[list[Any]], path: StrPath) -> None:
        rendered, language = (
            chain.from_iterable(results),
            self.tagger.language if self.tagger else "",
        )
        output.write_rendered(rendered, path, self.format, self.original, language)


@dataclass(frozen=True, slots=True)
class Extracting:
    tagger: Tagger | None
    format: str
    kinds: Options = field(default_factory=Options)
    """Which MWEs count, among those of annotated sentences too."""

    def on(self, sources: Sequence[Source]) -> Extracting:
        return self

    def keeps(self, source: Source) -> bool:
        return False

    def work(self, sentences: Sequence[Sentence]) -> Extraction:
        extraction = Extraction()
        extraction.add((self._chosen(s) for s in sentences if s.forms), self.tagger)
        return extraction

    def _chosen(self, sentence: Sentence) -> Sentence:
        wanted = tuple(mwe for mwe in sentence.mwes if self.kinds.wants(mwe.category))
        return replace(sentence, mwes=wanted) if sentence.mwes else sentence

    def finish(self, results: Iterable[Extraction], path: StrPath) -> None:
        total = Extraction()
        for extraction in results:
            total.merge(extraction)
        # The run has guarded its output before any work.
        write_lexicon(total.expressions(), path, self.format, force=True)
