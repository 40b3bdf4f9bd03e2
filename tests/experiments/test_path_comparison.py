import numpy as np
import pytest

from eigenbook.experiments import paths
from eigenbook.experiments.splits import Split


def split_of(ends, middle, period=None):
    """Three persons; `ends` is (persons, 2, samples, ...) and `middle` (persons, samples, ...)."""
    person, view, _ = np.indices(ends.shape[:3]).reshape(3, -1)
    tested = np.arange(len(middle)).repeat(middle.shape[1])
    X, X_test = ends.reshape(-1, *ends.shape[3:]), np.concatenate(middle)
    return Split(X, person, 180.0 * view, X_test, tested, np.full(len(tested), 90.0), period)


@pytest.fixture(scope="module")
def cross_fade():
    ends = np.random.default_rng(0).normal(size=(3, 2, 2, 24))
    return split_of(ends, ends.reshape(3, 4, 24))


def test_the_blend_is_the_true_middle_of_a_cross_fade(cross_fade):
    table = paths.middle_distances([cross_fade])
    assert table.where(method="linear").only("distance") == pytest.approx(0, abs=1e-9)
    assert table.where(method="linear").only("missed") == pytest.approx(0, abs=1e-9)
    assert table.where(method="rotation").only("distance") > 0.1


def test_training_samples_are_recognised_by_every_method(cross_fade):
    table = paths.compare([cross_fade])
    assert table["rate"].tolist() == [100] * 10
    assert table.where(method="nearest neighbour").only("error high") == 90
    assert set(paths.sensitivity([cross_fade])["affine"]) == {100}


def test_triples_close_the_circle():
    ends = np.random.default_rng(0).normal(size=(3, 2, 2, 4))
    split = split_of(ends, ends[:, 0], period=360)
    split.view_test[1::2] = 270
    (_, a, b, _), (_, c, d, truth), *_ = paths.triples([split])
    assert np.allclose([a.covariance, b.covariance], [d.covariance, c.covariance])
    assert np.allclose(truth.covariance, np.outer(ends[0, 0, 1], ends[0, 0, 1]))


def test_ablation_adds_one_part_at_a_time():
    ends = np.random.default_rng(0).random((3, 2, 1, 16, 16))
    table = paths.ablation([split_of(ends, ends[:, 0])])
    assert " ".join(table["parts"]) == "pixels + dimensions + edges + whiten + shift + mirror"
    assert set(table["rate"]) == set(table["no path"]) == {100}
