"""Predicting with the trees that LightGBM has trained, from the text in which models keep them.

LightGBM walks each tree for each row, and is slow to import. Here all tests are made at once, as in
QuickScorer: a test that sends a row to the right rules out the leaves to its left, and the row ends
in the leftmost leaf that remains. Features must not be NaN.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from phraseme.arrays import Floats, Ints, clipped

_TRAINING_ONLY = ("split_gain", "internal_", "leaf_weight", "leaf_count", "tree_sizes")
_CELLS = 1_200_000
"""Nodes times rows at a time, which fit in the processor's cache."""
_FEW_ROWS = 16


class _Node(NamedTuple):
    is_categorical: bool
    feature: int
    bound: float
    """The greatest value that goes left or, if it is categorical, a bit for each such value."""


_Tree = tuple[list[_Node], list[int], list[float]]
"""The nodes; for each, a bit for every leaf to its left; the leaves' values from left to right."""


class Forest:
    """The trees of a binary classifier. The methods are named as those of `lightgbm.Booster`."""

    def __init__(self, text: str) -> None:
        lines = [line for line in text.split("\n") if not line.startswith(_TRAINING_ONLY)]
        self._text = "\n".join(lines)
        header, *sections = map(_fields, self._text.partition("end of trees")[0].split("\nTree="))
        self._names = header["feature_names"]
        trees = [_read_tree(section) for section in sections]
        # Nodes share tests. Those of the first trees come first, so that they can be made alone.
        tests = dict.fromkeys(node for nodes, _, _ in trees for node in nodes)
        numeric = [test for test in tests if not test.is_categorical]
        categorical = [test for test in tests if test.is_categorical]
        ids = {test: number for number, test in enumerate(numeric + categorical)}
        self._numeric, self._categorical = (
            np.array([test.feature for test in own], np.intp) for own in (numeric, categorical)
        )
        exact = np.array([test.bound for test in numeric])[:, None]
        nearest = exact.astype(np.float32)
        self._thresholds = np.where(nearest > exact, np.nextafter(nearest, -np.inf), nearest)
        sets = [int(test.bound) for test in categorical]
        self._sets = np.array(sets, np.min_scalar_type(max(sets, default=0)))[:, None]
        # A value's bit, and then 0 for the values that no set has.
        bits = [1 << value for value in range(max(sets, default=0).bit_length())]
        self._bits = np.array([*bits, 0], self._sets.dtype)
        width = max(len(leaves) for _, _, leaves in trees)
        self._leaves = np.zeros((len(trees), width))
        self._tests = np.zeros((width - 1, len(trees)), np.intp)
        self._left = np.zeros((size := (width + 7) // 8, width - 1, len(trees), 1), np.uint8)
        for tree, (nodes, masks, leaves) in enumerate(trees):
            self._leaves[tree, : len(leaves)] = leaves
            self._tests[: len(nodes), tree] = [ids[node] for node in nodes]
            packed = np.frombuffer(b"".join(m.to_bytes(size, "little") for m in masks), np.uint8)
            self._left[:, : len(nodes), tree, 0] = packed.reshape(-1, size).T

    def feature_name(self) -> list[str]:
        return self._names

    def model_to_string(self) -> str:
        return self._text

    def predict(
        self,
        features: Floats,
        *,
        num_iteration: int | None = None,
        raw_score: bool = False,
        num_threads: int = 1,
    ) -> NDArray[np.float64]:
        """From (rows, features), by the first ``num_iteration`` trees, and always in one thread."""
        if features.shape[1] != len(self._names):
            raise ValueError(f"the trees read {len(self._names)} features")
        logits, tests = np.empty(len(features)), self._tests[:, :num_iteration]
        step = 1 + _CELLS // max(tests.size, 1)
        for start in range(0, len(features), step):
            logits[start : start + step] = self._logits(features[start : start + step].T, tests)
        return logits if raw_score else 1 / (1 + np.exp(-logits))

    def _goes_right(self, columns: Floats, needed: int) -> NDArray[np.uint8]:
        """(tests, rows), of at least the ``needed`` first tests."""
        answers = columns.take(self._numeric[:needed], 0) > self._thresholds[:needed]
        if len(self._sets):
            places = clipped(columns, -1, len(self._bits) - 1).astype(np.intp)
            bits = self._bits[places].take(self._categorical, 0)
            answers = np.concatenate([answers, bits & self._sets == 0])
        return answers.view(np.uint8)

    def _logits(self, columns: Floats, tests: Ints) -> NDArray[Any]:
        answers, trees = self._goes_right(columns, int(tests.max(initial=-1)) + 1), tests.shape[1]
        # (nodes, trees, rows). NumPy is quick only if the axis that is last in memory is long.
        if columns.shape[1] < _FEW_ROWS:
            goes_right = answers.T.take(tests, 1).transpose(1, 2, 0)
        else:
            goes_right = answers.take(tests, 0)
        ruled_out = np.array(
            [np.bitwise_or.reduce(goes_right * byte[:, :trees]) for byte in self._left]
        )
        *earlier, last = np.bitwise_count(ruled_out & ~(ruled_out + 1))
        leaves = last.astype(np.min_scalar_type(self._leaves.size))
        for ones in reversed(earlier):
            leaves = ones + (ones >> 3) * leaves
        firsts = np.arange(trees, dtype=leaves.dtype)[:, None] * self._leaves.shape[1]
        logits: NDArray[Any] = self._leaves.take(firsts + leaves).sum(0)
        return logits


def read_trees(text: str) -> Forest:
    return Forest(text)


def _fields(section: str) -> dict[str, list[str]]:
    lines = (line.partition("=") for line in section.split("\n"))
    return {name: values.split() for name, _, values in lines}


def _read_tree(fields: dict[str, list[str]]) -> _Tree:
    """A child is a later node or, if it is negative, the leaf ``~child``."""
    lefts, rights, features, kinds, bounds, words = (
        [*map(int, fields.get(name, ()))]
        for name in (
            *("left_child", "right_child", "split_feature"),
            *("decision_type", "cat_boundaries", "cat_threshold"),
        )
    )
    values = [*map(float, fields["leaf_value"])]
    sizes = [1] * (len(lefts) + len(values))
    for node in reversed(range(len(lefts))):
        sizes[node] = sizes[lefts[node]] + sizes[rights[node]]
    starts, nodes, masks = [0] * len(sizes), [], []
    for node, bound in enumerate(map(float, fields.get("threshold", ()))):
        start, size = starts[node], sizes[lefts[node]]
        starts[lefts[node]], starts[rights[node]] = start, start + size
        if is_categorical := kinds[node] % 2 == 1:
            own = words[bounds[int(bound)] : bounds[int(bound) + 1]]
            bound = sum(word << 32 * at for at, word in enumerate(own))
        nodes.append(_Node(is_categorical, features[node], bound))
        masks.append((1 << size) - 1 << start)
    in_order = sorted(range(len(values)), key=lambda leaf: starts[~leaf])
    return nodes, masks, [values[leaf] for leaf in in_order]
