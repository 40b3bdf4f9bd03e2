import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from eigenbook.classifiers.bins import PoseBins
from eigenbook.classifiers.sweeps import stops


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.integers(0, 999), st.sampled_from([1e-9, 0.01, 0.5]), st.sampled_from([None, 360]))
def test_measured_angles_give_back_the_stops_of_the_turntable(seed, noise, period):
    true = np.repeat(np.arange(0.0, 360, 30), 8)
    errors = np.random.default_rng(seed).random(len(true)) * np.resize([noise, -noise], len(true))
    assert_array_equal(stops(true + errors, period), true)
    assert_array_equal(PoseBins.covering(true + errors).edges, PoseBins.covering(true).edges)


@pytest.mark.parametrize(
    "angles",
    [[5], [0, 1, 100], [0, 5, 30, 35, 60, 65], 10.0 ** np.arange(-9, 4), np.r_[-90:-60, 60:90]],
)
def test_angles_that_were_meant_to_differ_are_kept(angles):
    assert_array_equal(stops(np.array(angles)), angles)


def test_a_lap_later_in_float32_is_the_same_view():
    found = stops(np.float32([0.1, 120.1, 240.1, 360.1]).astype(float), 360)
    assert found[0] == found[3]
    assert_allclose(found, [0.1, 120.1, 240.1, 0.1], atol=1e-4)
