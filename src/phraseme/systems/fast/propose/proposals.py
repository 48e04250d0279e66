"""The sets of words that any source proposes, each once, with what each source says of it."""

from dataclasses import dataclass, fields
from itertools import accumulate, pairwise

import numpy as np

from phraseme.arrays import Flags, Floats, Ints, as_rows
from phraseme.decoding import identify, rows_of, stack
from phraseme.systems.fast.features.sets import SetTerms, set_terms
from phraseme.systems.fast.features.words import Words
from phraseme.systems.fast.propose.linked import linked_sets
from phraseme.systems.fast.propose.listed import NO_MATCHES, ListedExpressions, ListedMatches
from phraseme.systems.fast.propose.seen import SeenExpressions

_WIDEST_LISTED_GAP = 4


@dataclass(frozen=True, slots=True, kw_only=True)
class Proposals:
    words: Ints
    """(sets, size): rising positions, then -1, which is a boundary word."""
    seen: Ints
    """The entry of the corpus that matches by lemma, or -1."""
    seen_in_order: Flags
    """Whether its words stand in that entry's usual order."""
    seen_by_stem: Flags
    linked: Flags
    listed: Ints
    """The entry of the model's list, or -1."""
    listed_fit: Ints

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, rows: Ints | Flags) -> Proposals:
        rows = as_rows(rows)
        return Proposals(**{name: getattr(self, name).take(rows, 0) for name in _COLUMNS})

    def terms(self, words: Words, listed: ListedExpressions | None) -> SetTerms:
        sources = listed.signatures(self.listed) if listed else np.zeros(len(self), np.uint64)
        return set_terms(words, self.words, sources, self.listed_fit)

    def including(self, sets: Ints) -> tuple[Proposals, Ints]:
        """With those of the sets that no source has proposed at the end; and each set's row."""
        missed = sets[rows_of(sets, self.words) < 0]
        columns = {
            name: np.pad(
                getattr(self, name), (0, len(missed)), constant_values=_ABSENT.get(name, 0)
            )
            for name in _COLUMNS
            if name != "words"
        }
        both = Proposals(words=stack([self.words, missed]), **columns)
        return both, rows_of(sets, both.words)


_COLUMNS = [field.name for field in fields(Proposals)]
_ABSENT = {"seen": -1, "listed": -1}


def match_listed(listed: ListedExpressions | None, words: Words) -> ListedMatches:
    return listed.match(words, _WIDEST_LISTED_GAP) if listed else NO_MATCHES


def propose(
    words: Words,
    links: Floats,
    least_link: float,
    seen: SeenExpressions,
    ours: ListedMatches,
) -> Proposals:
    by_lemma = seen.lemmas.match(words["lemma"], words).within(seen.lemma_spans)
    by_stem = seen.stems.match(words["stem"], words).within(seen.stem_spans)
    sources = [by_lemma.words, by_stem.words, ours.words]
    proposed = stack([*sources, *linked_sets(links, least_link)])
    identities = identify(proposed)
    order = identities.argsort()
    ranked = identities[order]
    is_new = np.concatenate([[True], ranked[1:] != ranked[:-1]])[: len(order)]
    firsts, merged = order[is_new], np.empty_like(order)
    merged[order] = is_new.cumsum() - 1
    # For each source, the row of the result that each of its matches has become.
    ends = 0, *accumulate(map(len, sources)), len(merged)
    of_lemmas, of_stems, of_ours, of_links = (merged[a:b] for a, b in pairwise(ends))

    def column(rows: Ints, values: Ints, otherwise: int) -> Ints:
        """Where several matches are one set, the first gives the value."""
        cells = np.full(len(firsts), otherwise)
        cells[rows[::-1]] = values[::-1]
        return cells

    sets = proposed.take(firsts, 0)
    return Proposals(
        words=sets[:, : max(1, (sets >= 0).any(0).sum())],
        seen=column(of_lemmas, by_lemma.entries, -1),
        seen_in_order=np.bincount(of_lemmas[by_lemma.in_order], minlength=len(sets)) > 0,
        seen_by_stem=np.bincount(of_stems, minlength=len(sets)) > 0,
        linked=np.bincount(of_links, minlength=len(sets)) > 0,
        listed=column(of_ours, ours.entries, -1),
        listed_fit=column(of_ours, ours.fit, 0),
    )
