from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import eigenbook as eb
from eigenbook.datasets.dataset import Dataset
from eigenbook.experiments.pose import protocol, run
from eigenbook.experiments.sweep import sweep


def gratings(poses, persons=3, name=""):
    """Stripes that slide with the pose, over a pattern of each person's own."""
    rng = np.random.default_rng(0)
    identity, pose = (a.ravel() for a in np.meshgrid(range(persons), poses, indexing="ij"))
    phase = np.radians(pose)[:, None, None] * np.arange(1, 17)[:, None] + np.arange(16)
    own = rng.random((persons, 16, 16))[identity]
    images = 0.3 + 0.2 * np.cos(phase) + 0.2 * own + 0.3 * rng.random(phase.shape)
    return Dataset(images, identity, pose.astype(float), name=name)


def test_the_papers_folds():
    plan = protocol(gratings(range(-90, 91), name="heads-sweep"))
    assert (len(plan.data), len(plan.bins), len(plan.folds)) == (540, 18, 10)
    assert_array_equal(np.unique(plan.data.pose[plan.folds[0][1]]), np.r_[-90:0:10, 1:91:10])
    assert "0 degrees is left out" in plan.description


@pytest.mark.parametrize("folds", ["positions", "each", "persons"])
def test_every_image_is_tested_once_and_never_trains_itself(folds):
    data = gratings(range(40), persons=7)
    plan = protocol(data[np.random.default_rng(0).random(len(data)) < 0.9], folds)
    tested = np.concatenate([test for _, test in plan.folds])
    assert_array_equal(np.sort(tested), np.arange(len(plan.data)))
    label = plan.data.identity if folds == "persons" else plan.data.pose
    for train, test in plan.folds:
        assert not set(label[train]) & set(label[test])
        assert (len(set(plan.data.identity[train])) == 1) == (folds == "each")


def test_scores_wrap_round_a_circle():
    plan = protocol(gratings(range(0, 360, 5), persons=1))
    assert plan.period == 360
    assert plan.correct(plan.data.pose - 362).all()
    assert_allclose(plan.error(plan.data.pose + 350), 10)
    assert plan.correct(plan.data.pose + 5).sum() == 72 - len(plan.bins)


@pytest.mark.parametrize(("folds", "persons"), [("positions", 2), ("persons", 14)])
def test_sweep_equals_fitting_every_model_afresh(folds, persons):
    plan = protocol(gratings(range(50), persons=persons), folds)
    X, pose = plan.data.pixels, plan.data.pose
    models = {
        "overlap": eb.OverlapLDA(edges=plan.bins.edges),
        "second": eb.NeighbourhoodLDA(arrangement=2, n_neighbours=5, edges=plan.bins.edges),
    }
    estimates = sweep(plan, models, [1, 4])
    for row, K in enumerate([1, 4]):
        for train, test in plan.folds:
            plain = eb.LDA(K, 0.1).fit(X[train], plan.bins.index(pose[train])).predict(X[test])
            assert_array_equal(plan.bins.index(estimates["LDA"][row, test]), plain)
            for name, model in models.items():
                model.set_params(n_components=K).fit(X[train], pose[train])
                assert_array_equal(estimates[name][row, test], model.predict_pose(X[test]))


def test_sweep_refuses_a_first_layer_that_it_would_ignore():
    with pytest.raises(ValueError, match="first layer"):
        sweep(protocol(gratings(range(40))), {"own": eb.OverlapLDA(first_layer=eb.LDA())}, [1])


def test_the_overlap_task_keeps_the_edges_and_their_folds():
    plan = protocol(gratings(range(40), persons=1))
    rows, task = plan.overlaps()
    assert_array_equal(rows, np.r_[7:12, 17:22, 27:32])
    assert_array_equal(task.bins.index(task.data.pose), np.repeat(range(3), 5))
    assert [task.data.pose[test][0] for _, test in task.folds] == [10, 11, 7, 8, 9]
    assert all(sorted([*train, *test]) == list(range(15)) for train, test in task.folds)


def test_run_on_a_users_set_with_names_and_gaps():
    data = gratings(range(-60, 61, 10))
    table = run(replace(data, identity=np.array(["ann", "bo", "cy"])[data.identity])[2:])
    assert {"LDA", "overlap LDA", "neighbourhood LDA", "PoseEstimator"} < set(table["method"])
    assert "37 images" in table.caption
    assert table.where(method="nearest neighbour").only("error") == 0


def test_run_learns_nothing_from_shuffled_poses():
    data = gratings(range(40))
    shuffled = replace(data, pose=np.random.default_rng(0).permutation(data.pose))
    assert run(shuffled)["accuracy"].max() < 45 < run(data)["accuracy"].min()


@pytest.mark.parametrize(
    ("data", "settings", "cause"),
    [
        (gratings([5, 7, 9], name="pie"), {}, "camera numbers"),
        (gratings([0]), {}, "two different poses"),
        (gratings(range(40), persons=1), {"folds": "persons"}, "under two bins"),
        (gratings(range(40)), {"folds": "random"}, "folds must be"),
        (gratings(range(40)), {"bin_size": 0}, "positive"),
        (gratings(range(40)), {"bin_size": 50}, "Two bins"),
        (gratings(range(40)), {"n_components": 9}, "from 1 to 3"),
    ],
)
def test_bad_input_names_its_cause(data, settings, cause):
    with pytest.raises(ValueError, match=cause):
        run(data, **settings)


@pytest.mark.real_data
def test_coil20_matches_an_independent_implementation():
    plan = protocol(eb.datasets.load("coil20"))
    estimates = sweep(plan, {"overlap": eb.OverlapLDA()}, [6])
    assert (len(plan.data), len(plan.bins), len(plan.folds)) == (1400, 7, 200)
    assert plan.correct(estimates["LDA"]).mean() == pytest.approx(0.923, abs=0.002)
    assert plan.correct(estimates["overlap"]).mean() == pytest.approx(0.827, abs=0.002)


@pytest.mark.real_data
def test_pointing04_matches_an_independent_implementation():
    plan = protocol(eb.datasets.load("pointing04"))
    assert (len(plan.data), len(plan.folds)) == (2790, 5)
    a_class_per_angle = replace(plan, bins=protocol(plan.data, bin_size=1).bins)
    assert plan.error(sweep(a_class_per_angle, {}, [12])["LDA"]).mean() == pytest.approx(
        11.6, abs=0.1
    )
