"""Multi-subspace LDA on COIL-20, beyond what `eigenbook pose coil20` prints."""

from report import report

import eigenbook as eb
from eigenbook.experiments.pose import protocol
from eigenbook.experiments.sweep import sweep
from eigenbook.experiments.table import Table

K = 6  # all that seven bins allow


def arrangements() -> Table:
    """Accuracy on the bins for every arrangement and several k."""
    plan, ks = protocol(eb.datasets.load("coil20")), (1, 3, 7)
    models = {
        f"{a} {k}": eb.NeighbourhoodLDA(arrangement=a, n_neighbours=k)
        for a in range(1, 5)
        for k in ks
    }
    accuracy = {name: 100 * plan.correct(e).mean() for name, e in sweep(plan, models, [K]).items()}
    return Table(
        {"arrangement": a} | {f"k = {k}": accuracy[f"{a} {k}"] for k in ks} for a in range(1, 5)
    )


def scoring() -> Table:
    """The images in overlap classes, scored on the bins and on those classes."""
    plan = protocol(eb.datasets.load("coil20"))
    rows, task = plan.overlaps()
    honest = sweep(plan, {"overlap": eb.OverlapLDA()}, [K])
    estimates = {
        "LDA": honest["LDA"][0, rows],
        "overlap": honest["overlap"][0, rows],
        "overlap, routed by the true pose": sweep(task, {}, [K])["LDA"][0],
    }
    true_bin = plan.bins.index(task.data.pose)
    return Table(
        {
            "method": name,
            "right bin": 100 * (plan.bins.index(estimate) == true_bin).mean(),
            "right overlap class": 100 * task.correct(estimate).mean(),
            "error": task.error(estimate).mean(),
        }
        for name, estimate in estimates.items()
    )


if __name__ == "__main__":
    report(arrangements, scoring)
