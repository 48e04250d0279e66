"""What later training adds to a finished model's log odds: a weight for each of a few keys."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phraseme.arrays import Floats, look_up

_SUREST = 0.99


@dataclass(frozen=True, slots=True)
class Corrections:
    keys: NDArray[Any]
    """Sorted."""
    weights: Floats
    """Of each key, then a 0 for all others."""

    def __call__(self, keys: NDArray[Any]) -> Floats:
        """From (templates, candidates) to what is added to each candidate's log odds."""
        shifts: Floats = self.weights[look_up(self.keys, keys.ravel())].reshape(keys.shape).sum(0)
        return shifts


NONE = Corrections(np.zeros(0, np.uint32), np.zeros(1, np.float32))


def log_odds(chances: Floats) -> Floats:
    """Bounded, so that a certainty can be corrected too."""
    bounded = chances.clip(1 - _SUREST, _SUREST)
    odds: Floats = np.log(bounded / (1 - bounded))
    return odds
