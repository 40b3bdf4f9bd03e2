"""The tables on real photographs in the chapter "Which path between two eigenspaces?"."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
from report import report

import eigenbook as eb
from eigenbook.experiments import paths
from eigenbook.experiments.scores import evaluate, interval
from eigenbook.experiments.splits import Split, make_splits
from eigenbook.experiments.table import Table


def pie_features() -> list[Split]:
    """The horizontal protocol. The frontal camera is taken to stand half-way."""
    splits = [split.reduced(30) for split in make_splits(eb.datasets.load("pie"))]
    return [replace(split, view_test=np.full(len(split.y_test), 0.5)) for split in splits]


def stacked(**tables: Table) -> Table:
    return Table({"data": name, **row} for name, table in tables.items() for row in table.rows)


def rates() -> Table:
    coil = [split.perturbed().reduced(30) for split in make_splits(eb.datasets.load("coil20"))]
    return stacked(pie=paths.compare(pie_features()), coil20=paths.compare(coil))


def middle() -> Table:
    """COIL-20 has one image half-way, so it is perturbed as the training images are."""
    (coil,) = make_splits(eb.datasets.load("coil20"))
    half_way = coil.view_test % 60 == 30
    tests = (column[half_way] for column in (coil.X_test, coil.y_test, coil.view_test))
    truth = Split(*tests, coil.X, coil.y, coil.view).perturbed()
    coil = replace(coil.perturbed(), X_test=truth.X, y_test=truth.y, view_test=truth.view)
    pie, coil20 = (paths.middle_distances(s) for s in (pie_features(), [coil.reduced(30)]))
    return stacked(pie=pie, coil20=coil20)


def shrinkage() -> Table:
    return paths.sensitivity(pie_features())


def axes() -> Table:
    """On PIE: each axis's share of the energy, and its angle to its namesake in the other view."""
    _, starts, ends, _ = zip(*paths.triples(pie_features()))
    # An axis of length zero has no direction of its own, so it is nobody's nearest.
    cosines = np.abs(
        [a.eigenvectors.T @ b.eigenvectors * (b.eigenvalues > 0) for a, b in zip(starts, ends)]
    )
    shares = np.mean([g.eigenvalues / g.eigenvalues.sum() for g in starts + ends], axis=0)
    return Table(
        {
            "axis": k + 1,
            "energy": 100 * shares[k],
            "angle": np.median(np.degrees(np.arccos(cosines[:, k, k]))),
            "another is nearer": 100 * np.mean(cosines[:, k].argmax(axis=1) != k),
        }
        for k in range(paths.K)
    )


def causes() -> Table:
    """On PIE at x = 0.5: change how the two views are paired, then put their difference back."""
    correct, kept, persons = defaultdict(list), defaultdict(list), []
    for split in pie_features():
        scores = defaultdict(list)
        for person, g0, g1, _ in paths.triples([split]):
            first, second = g0.eigenvectors[:, 0], g1.eigenvectors[:, 0]
            difference = first - np.sign(first @ second) * second
            difference /= np.linalg.norm(difference)
            # Each camera's images come in the same order of flashes.
            left, right = (split.X[(split.y == person) & (split.view == v)] for v in (0, 1))
            midpoints = {
                "by rank (rotation)": eb.interpolate(g0, g1)(0.5),
                "by angle (grassmann)": eb.interpolate(g0, g1, "grassmann", paths.K)(0.5),
                "by distance (wasserstein)": eb.interpolate(g0, g1, "wasserstein")(0.5),
                "by flash": eb.Gaussian.from_samples((left + right) / 2, center=False),
                "none (linear)": eb.interpolate(g0, g1, "linear")(0.5),
            }
            for pairing, midpoint in midpoints.items():
                E = midpoint.eigenvectors[:, : paths.K]
                kept[pairing].append(np.sum((difference @ E) ** 2))
                widened = np.linalg.qr(np.c_[E, difference])[0]
                scores[pairing, False].append(np.sum((split.X_test @ E) ** 2, axis=1))
                scores[pairing, True].append(np.sum((split.X_test @ widened) ** 2, axis=1))
        persons.extend(split.y_test)
        for key, score in scores.items():
            correct[key].extend(np.unique(split.y)[np.argmax(score, axis=0)] == split.y_test)

    rows = []
    for pairing in kept:
        plain, widened = (100 * np.array(correct[pairing, flag]) for flag in (False, True))
        row = {"pairing": pairing, **dict(zip(("rate", "low", "high"), interval(plain, persons)))}
        row["difference kept"] = 100 * np.mean(kept[pairing])
        row.update(zip(("gain", "gain low", "gain high"), interval(widened - plain, persons)))
        rows.append(row)
    return Table(rows)


def development() -> Table:
    """ViewRecognizer on the seven persons outside the protocol, one setting changed at a time."""
    pie = eb.datasets.load("pie")
    seven = pie[np.isin(pie.identity, np.unique(pie.identity)[60:])]
    three_flashes = np.isin(seven.light, np.unique(seven.light)[[2, 8, 13]])
    few = seven[three_flashes | ~np.isin(seven.pose, (5, 29))]
    tasks = {
        "protocol": make_splits(seven),
        "off the row": make_splits(seven, train=(5, 29), test=(7, 9)),
        "one camera": make_splits(seven, train=(29,), test=(5, 27)),
        "three flashes": make_splits(few, train=(5, 29), test=(7, 9, 27)),
    }
    changes = [{}, {"dimensions": 30}]
    changes += [{part: False} for part in ("edges", "whiten", "shift", "mirror")]
    return Table(
        {
            "change": ", ".join(f"{name}={value}" for name, value in change.items()) or "defaults",
            **{name: evaluate(eb.ViewRecognizer(**change), s).rate for name, s in tasks.items()},
        }
        for change in changes
    )


def ablation() -> Table:
    pie, coil20 = (make_splits(eb.datasets.load(name)) for name in ("pie", "coil20"))
    return stacked(pie=paths.ablation(pie), coil20=paths.ablation(coil20))


if __name__ == "__main__":
    report(rates, middle, shrinkage, axes, causes, development, ablation)
