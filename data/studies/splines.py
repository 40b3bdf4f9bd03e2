"""The larger recognition experiments of the chapter on splines."""

from report import report

import eigenbook as eb
from eigenbook.experiments.scores import evaluate
from eigenbook.experiments.splits import make_splits
from eigenbook.experiments.table import Table

INTERPOLATION = {"no path": None, "rotation": "rotation", "spline": "spline", "blend": "linear"}


def full_circle() -> Table:
    """COIL-20 from evenly spaced views, tested on every other view. K = 5 in 30 dimensions."""
    data, rows = eb.datasets.load("coil20"), []
    for spacing in (20, 30, 45, 60, 90, 120):
        (split,) = make_splits(data, train=range(0, 360, spacing))
        features = [split.perturbed().reduced(30)]
        for name, interpolation in INTERPOLATION.items():
            outcome = evaluate(eb.SubspaceClassifier(5, interpolation, period=360), features)
            rows.append({"spacing": spacing, "method": name, **outcome.summary()})
    return Table(rows)


def all_persons() -> Table:
    """PIE's 67 persons in one group. With two training views the spline is the rotation."""
    data, rows = eb.datasets.load("pie"), []
    for cameras, train in {"horizontal": (5, 29), "vertical": (7, 9)}.items():
        (split,) = make_splits(data, train=train, group_size=67)
        for dimensions in (30, 120):
            features = [split.reduced(dimensions)]
            for name in ("no path", "rotation", "blend"):
                outcome = evaluate(eb.SubspaceClassifier(5, INTERPOLATION[name]), features)
                labels = {"cameras": cameras, "dimensions": dimensions, "method": name}
                rows.append(labels | outcome.summary())
    return Table(rows)


if __name__ == "__main__":
    report(full_circle, all_persons)
