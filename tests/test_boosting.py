"""The trees predict what LightGBM predicts."""

import lightgbm
import numpy as np
import pytest

from phraseme.boosting import read_trees


def examples(rows, classes, seed):
    draw = np.random.default_rng(seed)
    features = draw.normal(size=(rows, 4)).astype(np.float32)
    features[:, 1], features[:, 2] = features[:, 1].round(), draw.integers(classes, size=rows)
    signal = features[:, 0] * features[:, 1] + features[:, 2] % 3 - 1
    return features, signal + draw.normal(size=rows) > 0


@pytest.mark.parametrize(
    ("leaves", "classes", "least"), [(2, 3, 5), (8, 8, 5), (20, 32, 5), (300, 90, 2), (20, 3, 3000)]
)
def test_predictions_are_those_of_lightgbm(leaves, classes, least):
    parameters = {"objective": "binary", "num_leaves": leaves, "min_data_in_leaf": least}
    parameters |= {"min_data_per_group": 5, "num_threads": 1, "verbosity": -1}
    data = lightgbm.Dataset(*examples(3000, classes, 0), categorical_feature=[2])
    theirs = lightgbm.train(parameters, data, 8)
    ours = read_trees(read_trees(theirs.model_to_string()).model_to_string())
    features, _ = examples(1000, classes + 40, 1)
    features[::7, 2] = -1
    for rows in 1, 5, 1000:
        for options in {}, {"num_iteration": 3}, {"raw_score": True}:
            expected = theirs.predict(features[:rows], num_threads=1, **options)
            assert ours.predict(features[:rows], **options) == pytest.approx(expected, abs=1e-12)
    assert len(ours.predict(features[:0])) == 0
