import numpy as np
import pytest

from eigenbook.classifiers.pose_estimator import gap
from eigenbook.experiments.second_layers import compare


def ring(degrees):
    t = np.radians(degrees)
    return np.column_stack([np.cos(t), np.sin(t)])


@pytest.mark.parametrize("first", ["LDA", "PCA"])
def test_every_second_layer_follows_a_ring_across_the_seam(first):
    angle = np.arange(0.0, 360, 5)
    found = compare(ring(angle), angle, ring(angle - 2), width=30, period=360)
    error = {second: abs(gap(e, angle - 2, 360)) for (f, second), e in found.items() if f == first}
    assert np.allclose(error["none"], 2)
    assert np.allclose(error["discriminant"], 2)  # a neighbour's angle is a training angle
    assert error["regression"].max() < 1
    assert error["densities"].max() < 3
