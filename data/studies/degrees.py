"""The tables on photographs in the chapter "From bins to degrees"."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from report import report

import eigenbook as eb
from eigenbook.classifiers.pose_estimator import describe, gap
from eigenbook.datasets.dataset import Dataset
from eigenbook.experiments.pose import Fold, protocol
from eigenbook.experiments.scores import interval
from eigenbook.experiments.second_layers import compare
from eigenbook.experiments.table import Table


def turntables(data: Dataset, step: int) -> Iterator[Fold]:
    """For each object, train on a view every `step` degrees and test on the views between."""
    for name in np.unique(data.identity):
        own, trains = data.identity == name, data.pose % step == 0
        yield np.flatnonzero(own & trains), np.flatnonzero(own & ~trains)


def second_layers() -> Table:
    """Mean error in degrees of each second layer under each first layer."""
    faces, objects = protocol(eb.datasets.load("pointing04")), eb.datasets.load("coil20")
    rows = []
    for name, data, folds, width, period in [
        ("Pointing'04", faces.data, faces.folds, 15, None),
        ("COIL-20", objects, list(turntables(objects, 10)), 30, 360),
    ]:
        for features, X in ("pixels", data.pixels), ("histograms", describe(data.images)):
            errors = defaultdict(list)
            for train, test in folds:
                for key, found in compare(
                    X[train], data.pose[train], X[test], width, period
                ).items():
                    errors[key].extend(abs(gap(found, data.pose[test], period)))
            for first in ("LDA", "PCA"):
                means = {key[1]: np.mean(e) for key, e in errors.items() if key[0] == first}
                rows.append({"data": name, "features": features, "first layer": first, **means})
    return Table(rows)


def layers() -> Table:
    """`PoseEstimator` after each stage, and the stage's gain with its interval over identities."""
    rows = []
    for name, label in ("pointing04", "Pointing'04"), ("coil20", "COIL-20"):
        plan = protocol(eb.datasets.load(name))
        images, pose = plan.data.images, plan.data.pose
        stages = np.empty((3, len(pose)))
        for train, test in plan.folds:
            model = eb.PoseEstimator(plan.period).fit(images[train], pose[train])
            stages[:, test] = model.trace(images[test])
        before = None
        for stage, found in zip(("first layer", "second layer", "final"), stages):
            error = plan.error(found)
            row = {"data": label, "stage": stage, "wrong bin": 100 * np.mean(~plan.correct(found))}
            row["error"] = error.mean()
            if before is not None:
                row.update(
                    zip(("gain", "low", "high"), interval(before - error, plan.data.identity))
                )
            rows.append(row)
            before = error
    return Table(rows, decimals=2)


def spacing() -> Table:
    """`PoseEstimator` round COIL-20's full circle, against the step between training views."""
    data, rows = eb.datasets.load("coil20"), []
    for step in (10, 20, 30, 45, 60):
        errors = []
        for train, test in turntables(data, step):
            images, pose = data.images[train], data.pose[train]
            first, _, final = eb.PoseEstimator(360).fit(images, pose).trace(data.images[test])
            cut = eb.PoseEstimator().fit(images, pose).predict(data.images[test])
            errors.append(abs(gap([first, final, cut], data.pose[test], 360)))
        means = np.hstack(errors).mean(axis=1)
        rows.append({"step": step, **dict(zip(("first layer", "both layers", "no period"), means))})
    return Table(rows)


if __name__ == "__main__":
    report(second_layers, layers, spacing)
