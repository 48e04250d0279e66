"""LightGBM's trees, to and from the text in which models keep them."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import lightgbm

# Given the trees' sizes, LightGBM also reads them in threads, which hangs in a forked process.
_TRAINING_ONLY = ("split_gain", "internal_", "leaf_weight", "leaf_count", "tree_sizes")


def read_trees(text: str) -> "lightgbm.Booster":
    """Trees that can predict, without what only training needs."""
    import lightgbm

    lines = [line for line in text.split("\n") if not line.startswith(_TRAINING_ONLY)]
    return lightgbm.Booster(model_str="\n".join(lines))
