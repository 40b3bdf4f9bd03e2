import numpy as np
import pytest
from scipy.stats import bootstrap

from eigenbook.experiments.baselines import NearestNeighbour
from eigenbook.experiments.scores import Outcome, evaluate, interval
from eigenbook.experiments.splits import Split


def test_interval_agrees_with_scipy_on_the_persons_means():
    means = np.random.default_rng(0).random(60)
    expected = bootstrap((means,), np.mean, method="percentile", random_state=0).confidence_interval
    found = interval(means.repeat(20), np.arange(60).repeat(20))
    assert found == pytest.approx((means.mean(), *expected), abs=0.005)


def test_more_copies_of_the_same_images_do_not_narrow_the_interval():
    values, person = np.random.default_rng(1).random(30), np.arange(30) % 10
    assert interval(np.tile(values, 50), np.tile(person, 50)) == pytest.approx(
        interval(values, person)
    )


def test_every_image_counts_once_when_persons_have_different_numbers():
    assert interval([1, 1, 1, 0], ["a", "a", "a", "b"])[0] == 0.75


def test_gain_is_paired():
    person, rank = np.divmod(np.arange(100), 10)
    unknown = np.full(100, np.nan)
    worse, better = (Outcome(person, 1.0 * (rank < person + n), unknown) for n in (0, 1))
    row = better.summary(worse)
    assert row["high"] - row["low"] > 30
    assert (row["gain low"], row["gain"], row["gain high"]) == pytest.approx((10, 10, 10))
    assert "view error" not in row


@pytest.mark.parametrize(("period", "errors"), [(None, [350, 20]), (360, [10, 20])])
def test_view_error_goes_the_short_way_round(period, errors):
    X, y = np.eye(2), np.array(["a", "b"])
    split = Split(X, y, np.array([0, 90]), X, np.array(["a", "a"]), np.array([350, 70]), period)
    outcome = evaluate(NearestNeighbour(), [split])
    assert outcome.view_error.tolist() == errors
    assert outcome.rate == 50
