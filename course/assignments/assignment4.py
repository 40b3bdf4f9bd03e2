# %% [markdown]
r"""
# Assignment 4: Auditing a pose classifier

*Goes with chapter 4, on multi-subspace LDA.*

Somebody claims that their head-pose classifier is right nine times out of ten. Before you believe
it, you want to rebuild its parts and run the test yourself. The first three tasks are the parts.
The last two are the test, and you will find that it can move the result as much as the method can.

Images are rows. Class $i$ has $N_i$ images with mean $\mu_i$, and $\mu$ is the mean of all the
images. The scatter matrices are sums, not averages:

$$S_B = \sum_i N_i (\mu_i - \mu)(\mu_i - \mu)^\top, \qquad
S_W = \sum_i \sum_{z \text{ in class } i} (z - \mu_i)(z - \mu_i)^\top.$$
"""

# %% setup=true
import checking
import numpy as np
import scipy.linalg

import eigenbook as eb

# %% [markdown]
r"""
## Task 1: Scatter without the images (14 marks)

The photographs are private. For each camera angle you are given only a summary of its *group* of
images: how many there are, their mean, and their covariance (with divisor $N$, not $N - 1$). You
are also told which pose bin each group belongs to. The bins are the classes, and a bin may hold
several groups.

Recover $S_W$ and $S_B$ exactly. Start with one group: what is the scatter of its images about a
point that is not their own mean?

**Hard cases.** Groups differ in size, and may hold one image. Bin labels may be negative or
strings, in any order. The means may be near $10^7$ while the spread is near 1, and the answer
should still be right to $10^{-4}$.
"""


# %% answer="scatter_from_groups"
def scatter_from_groups(counts, means, covariances, bins):
    """S_W and S_B from counts (G,), means (G, n), covariances (G, n, n) and bins (G,)."""
    ### BEGIN SOLUTION
    shares = (bins[:, None] == bins) * counts
    bin_means = shares @ means / shares.sum(axis=1, keepdims=True)
    inside, apart = means - bin_means, bin_means - np.average(means, axis=0, weights=counts)
    within = np.tensordot(counts, covariances, axes=1) + counts * inside.T @ inside
    return within, counts * apart.T @ apart
    ### END SOLUTION


# %% check="scatter_from_groups" points=9
def verify_scatter_from_groups(rng, counts, bins, offset=0.0):
    groups = [offset + rng.normal(size=3) + rng.normal(size=(count, 3)) for count in counts]
    means = np.array([group.mean(axis=0) for group in groups])
    covariances = np.array([np.cov(group.T, ddof=0) for group in groups])
    result = checking.call(scatter_from_groups, counts, means, covariances, bins)
    result = checking.array(result, (2, 3, 3))
    truth = checking.scatters(np.vstack(groups), np.repeat(bins, counts))
    for name, yours, true in zip(["S_W", "S_B"], result, truth):
        assert checking.close(yours, true, 1e-4), f"your {name} is not that of the images"


def check_scatter_from_groups(rng):
    for bins in ([0, 1, 2], [0, 0, 1, 1, 1, 2]):
        verify_scatter_from_groups(rng, rng.integers(2, 20, len(bins)), np.array(bins))


checking.run(check_scatter_from_groups)
### BEGIN HIDDEN TESTS
checking.run(check_scatter_from_groups, seed=4111, repeats=4)
### END HIDDEN TESTS

# %% check="scatter_from_groups-hard" points=5
# Hidden: groups of one image, other bin labels, and means far from the origin.
### BEGIN HIDDEN TESTS


def check_scatter_from_groups_hard(rng):
    counts = np.array([1, 7, 1, 12, 3])
    for bins in ([4, -3, 9, 4, -3], ["left", "right", "left", "front", "right"]):
        for offset in (0.0, 1e7):
            verify_scatter_from_groups(rng, counts, np.array(bins), offset)


checking.run(check_scatter_from_groups_hard, seed=4127)
### END HIDDEN TESTS

# %% [markdown]
r"""
## Task 2: LDA with more pixels than images (20 marks)

With few images $S_W$ is singular, so add a *ridge* $\rho > 0$ and solve

$$S_B w = \lambda (S_W + \rho I) w.$$

Return the $K$ solutions with the largest $\lambda$, largest first, as the columns of $W$. Scale
them so that $W^\top (S_W + \rho I) W = I$. $K$ is less than the number of classes.

Get that working with $n \times n$ matrices first. Then do without them. Every solution with
$\lambda > 0$ lies in the span of the centred images (question B asks why), so find an orthonormal
basis of a space that holds them, solve the small problem there, and map the answer back.

**Hard cases.** A dozen images of 200,000 pixels, for which $S_W$ would fill 320 GB. Classes of
unequal size, or of one image each. String labels.
"""


# %% answer="ridge_directions"
def ridge_directions(X, y, K, ridge):
    """W, (n, K), from images X (N, n) and labels y (N,)."""
    ### BEGIN SOLUTION
    basis, triangle = scipy.linalg.qr((X - X.mean(axis=0)).T, mode="economic")
    small = triangle.T
    same = y[:, None] == y
    apart = same @ small / same.sum(axis=1, keepdims=True)
    inside = small - apart
    within = inside.T @ inside + ridge * np.eye(small.shape[1])
    _, directions = scipy.linalg.eigh(apart.T @ apart, within)
    return basis @ directions[:, ::-1][:, :K]
    ### END SOLUTION


# %% check="ridge_directions" points=8
def verify_ridge_directions(W, X, y, ridge):
    within, between = checking.scatters(X, y)
    within += ridge * np.eye(len(within))
    K = W.shape[1]
    ratios = np.sort(np.linalg.eigvals(np.linalg.solve(within, between)).real)[::-1][:K]
    assert checking.close(W.T @ within @ W, np.eye(K)), "W^T (S_W + ridge I) W is not I"
    assert checking.close(W.T @ between @ W, np.diag(ratios), 1e-6 * ratios[0]), (
        "your columns are not the best directions, in order"
    )


def check_ridge_directions(rng):
    for n, K in [(4, 1), (6, 3), (40, 2)]:
        y, ridge = rng.permutation(np.repeat(np.arange(4), [3, 5, 6, 10])), rng.uniform(0.5, 3)
        X = rng.normal(2, 1, (4, n))[y] + rng.normal(size=(len(y), n))
        W = checking.array(checking.call(ridge_directions, X, y, K, ridge), (n, K))
        verify_ridge_directions(W, X, y, ridge)


checking.run(check_ridge_directions)
### BEGIN HIDDEN TESTS
checking.run(check_ridge_directions, seed=4201, repeats=3)
### END HIDDEN TESTS

# %% check="ridge_directions-hard" points=12
# Hidden: 200,000 pixels, classes of one image, and string labels.
### BEGIN HIDDEN TESTS


def check_ridge_directions_hard(rng):
    for n, y in [(50, np.arange(5)), (200_000, np.repeat(["up", "down", "level"], [2, 4, 6]))]:
        small = rng.normal(1, 1, (len(y), 14))
        basis = np.linalg.qr(rng.normal(size=(n, 14))).Q
        W = checking.array(checking.call(ridge_directions, small @ basis.T, y, 2, 0.7), (n, 2))
        assert checking.close(basis @ (basis.T @ W), W), "a direction leaves the images' span"
        verify_ridge_directions(basis.T @ W, small, y, 0.7)


checking.run(check_ridge_directions_hard, seed=4219)
### END HIDDEN TESTS

# %% [markdown]
r"""
## Task 3: A vote with no loose ends (14 marks)

The neighbourhood method sends an image to one of several subspaces. Each is trained on a set of
*positions* within the bins, such as `[9, 10, 1, 2]`. The image's $k$ nearest neighbours vote, and
the paper does not say what happens in a tie. An audit needs a rule that anyone can repeat:

1. Keep the sets that hold the positions of the most neighbours. Two neighbours at the same
   position count twice.
2. Go through the neighbours, nearest first. If some of the remaining sets hold this neighbour's
   position, keep only those.
3. Of the sets that are left, take the first in the list.

Each row of `positions` belongs to one image, nearest neighbour first. Return the index of each
image's set.

**Hard cases.** Sets of different sizes, $k$ from 1 to 7, and positions that no set holds.
"""


# %% answer="choose_sets"
def choose_sets(positions, sets):
    """The (N,) indices into the list of lists `sets`, from positions (N, k)."""
    ### BEGIN SOLUTION
    choices = []
    for row in positions:
        holds = [[position in members for position in row] for members in sets]
        merits = [(sum(votes), votes) for votes in holds]
        choices.append(merits.index(max(merits)))
    return np.array(choices)
    ### END SOLUTION


# %% check="choose_sets" points=8
def check_choose_sets(rng):
    sets = [[1, 2, 3, 4], [3, 4, 5, 6], [5, 6, 7, 8], [7, 8, 9, 10], [9, 10, 1, 2]]
    cases = [
        ([2, 3, 4], 0, "one set holds all the neighbours"),
        ([1, 6, 7], 2, "the nearest neighbour is outvoted"),
        ([4, 9, 9], 3, "two neighbours share a position"),
        ([9, 4, 7], 3, "one set holds two of the neighbours"),
        ([8, 2, 5], 2, "the nearest and the farthest agree"),
        ([10, 3, 1], 4, "the nearest neighbour breaks a tie"),
        ([5, 6, 5], 1, "no neighbour breaks the tie"),
    ]
    cases = [cases[i] for i in rng.permutation(len(cases))]
    rename = rng.permutation(11) + 1
    positions = rename[[case[0] for case in cases]]
    choices = checking.call(choose_sets, positions, rename[sets].tolist())
    for choice, (_, right, reason) in zip(checking.array(choices, (len(cases),)), cases):
        assert choice == right, f"you choose the wrong set when {reason}"


checking.run(check_choose_sets)
### BEGIN HIDDEN TESTS
checking.run(check_choose_sets, seed=4327, repeats=4)
### END HIDDEN TESTS

# %% check="choose_sets-hard" points=6
# Hidden: other arrangements and other k, with ties that only a later neighbour breaks.
### BEGIN HIDDEN TESTS


def check_choose_sets_hard(rng):
    for k in range(1, 8):
        sets = [(1 + rng.permutation(9)[: rng.integers(2, 7)]).tolist() for _ in range(6)]
        positions = rng.integers(1, 11, (30, k))
        choices = checking.array(checking.call(choose_sets, positions, sets), (30,))
        worth = 2**k + 2 ** np.arange(k)[::-1]
        right = np.argmax([np.isin(positions, members) @ worth for members in sets], axis=0)
        assert np.all(choices == right), f"a choice breaks the three rules when k = {k}"


checking.run(check_choose_sets_hard, seed=4339)
### END HIDDEN TESTS

# %% [markdown]
r"""
## Task 4: Folds with a guard band (18 marks)

Photographs of one person taken one degree apart are nearly the same photograph. Testing on one
while training on the other says little about new images. So put a *guard band* round the test set.

Each image has a fold label. For each fold, the test images are those with its label. The training
images are all the others, **except** any that shows the same person as a test image at a pose
within `gap` degrees of that image's (exactly `gap` counts as within). Call
`fit_predict(X_train, pose_train, X_test)` once for each fold; it returns a pose for each test
image. Return all the predictions, in the order of the images.

**Hard cases.** The images come in any order. Persons and folds may be strings. `gap` may be 0 or
infinite. The poses may be integers while the predictions are not.
"""


# %% answer="guarded_predictions"
def guarded_predictions(X, pose, person, fold, gap, fit_predict):
    """The (N,) predicted poses, from X (N, n) and the labels pose, person and fold, each (N,)."""
    ### BEGIN SOLUTION
    predictions = np.empty(len(X))
    for label in np.unique(fold):
        test = fold == label
        near = (person[:, None] == person[test]) & (np.abs(pose[:, None] - pose[test]) <= gap)
        train = ~near.any(axis=1)
        predictions[test] = fit_predict(X[train], pose[train], X[test])
    return predictions
    ### END SOLUTION


# %% check="guarded_predictions" points=11
def verify_guarded_predictions(rng, pose, person, fold, gap):
    # Each image is just its own row number, so a stand-in classifier can see what it was given.
    rows, answers, calls = np.arange(len(pose)), rng.normal(size=len(pose)), []

    def spy(X_train, pose_train, X_test):
        train, test = (np.asarray(X)[:, 0].astype(int) for X in (X_train, X_test))
        calls.append((train, pose_train, test))
        return answers[test]

    result = checking.call(guarded_predictions, 1.0 * rows[:, None], pose, person, fold, gap, spy)
    folds = sorted(list(rows[fold == label]) for label in set(fold))
    assert sorted(sorted(test) for *_, test in calls) == folds, "test each fold exactly once"
    for train, pose_train, test in calls:
        assert not set(train) & set(test), "a test image was left in training"
        assert np.array_equal(pose_train, pose[train]), "the training poses and images differ"
        for i in rows:
            guarded = any(abs(pose[i] - p) <= gap for p in pose[test][person[test] == person[i]])
            assert not (guarded and i in train), "an image in the guard band was left in training"
            assert guarded or i in train, "an image outside the guard band was thrown away"
    assert checking.close(checking.array(result, rows.shape), answers), (
        "your result is not what fit_predict gave, in the order of the images"
    )


def check_guarded_predictions(rng):
    pose, person = np.tile(np.arange(-10.0, 10.0), 3), np.repeat(np.arange(3), 20)
    for gap in (1, 2.5):
        verify_guarded_predictions(rng, pose, person, rng.permutation(60) % 10, gap)


checking.run(check_guarded_predictions)
### BEGIN HIDDEN TESTS
checking.run(check_guarded_predictions, seed=4409, repeats=2)
### END HIDDEN TESTS

# %% check="guarded_predictions-hard" points=7
# Hidden: shuffled images, string labels, integer poses, and gaps of 0 and infinity.
### BEGIN HIDDEN TESTS


def check_guarded_predictions_hard(rng):
    pose, person = rng.integers(-8, 9, 50), rng.choice(["ash", "birch", "cedar"], 50)
    for gap in (0, 1):
        verify_guarded_predictions(rng, pose, person, rng.choice(list("abcdefgh"), 50), gap)
    fold = np.where(person == "ash", rng.choice(["one", "two"], 50), person)
    verify_guarded_predictions(rng, pose, person, fold, np.inf)


checking.run(check_guarded_predictions_hard, seed=4421)
### END HIDDEN TESTS

# %% [markdown]
r"""
## Task 5: Two ways to keep score (14 marks)

Return the *accuracy*, the share of predictions that fall in the same bin as the true pose, and the
*error*, the mean absolute difference in degrees. Bins have the given `width`, and one of them
starts at `edge`. Each holds its lower end but not its upper: with `width=10` and `edge=1`, the
bins include $[-9, 1)$ and $[1, 11)$.

If `period` is not `None`, poses go round a circle. With `period=360`, $-5°$ and $355°$ are the same
pose, and $359°$ is $2°$ from $1°$. The period is a multiple of the width.

**Hard cases.** Poses exactly on an edge. Poses more than a whole turn apart. A bin that straddles
the place where the circle closes.
"""


# %% answer="score_poses"
def score_poses(true, predicted, width, edge, period):
    """The accuracy, from 0 to 1, and the error in degrees, for two arrays of poses (N,)."""
    ### BEGIN SOLUTION
    bins_apart = (true - edge) // width - (predicted - edge) // width
    miss = true - predicted
    if period is not None:
        bins_apart = bins_apart % round(period / width)
        miss = (miss + period / 2) % period - period / 2
    return np.mean(bins_apart == 0), np.mean(np.abs(miss))
    ### END SOLUTION


# %% check="score_poses" points=8
def verify_score_poses(arguments, true_accuracy, true_error):
    accuracy, error = checking.array(checking.call(score_poses, *arguments), (2,))
    period = arguments[-1]
    assert checking.close(accuracy, true_accuracy), f"the accuracy is wrong with period={period}"
    assert checking.close(error, true_error), f"the error is wrong with period={period}"


def check_score_poses(rng):
    for period in (None, 360):
        width, edge = rng.choice([10, 15]), rng.uniform(2, 8)
        bins = rng.integers(-3, 3, 200) + rng.integers(0, 2, (2, 200))
        poses = edge + width * (bins + rng.uniform(0.01, 0.99, (2, 200)))
        given = poses % period if period else poses
        scores = np.mean(bins[0] == bins[1]), np.abs(poses[0] - poses[1]).mean()
        verify_score_poses((*given, width, edge, period), *scores)


checking.run(check_score_poses)
### BEGIN HIDDEN TESTS
checking.run(check_score_poses, seed=4507, repeats=4)
### END HIDDEN TESTS

# %% check="score_poses-hard" points=6
# Hidden: poses on an edge, several turns apart, and in the bin where the circle closes.
### BEGIN HIDDEN TESTS


def check_score_poses_hard(rng):
    lower = 1 + 10 * rng.integers(-9, 9, 30)
    verify_score_poses((lower, lower + 9, 10, 1, None), 1, 9)
    verify_score_poses((lower, lower - 1, 10, 1, None), 0, 1)
    verify_score_poses((lower, lower + 360, 10, 1, None), 0, 360)
    for period in (180, 360):
        laps = period * rng.integers(-3, 4, 30)
        verify_score_poses((lower, lower + laps + 4, 10, 1, period), 1, 4)
        verify_score_poses((laps - 2, np.full(30, 3), 10, 5, period), 1, 5)


checking.run(check_score_poses_hard, seed=4519)
### END HIDDEN TESTS

# %% [markdown]
r"""
## Experiment

This cell carries no marks, but question A needs its table. Three rendered people turn from $1°$ to
$50°$. One classifier, your LDA with five bins and a nearest neighbour, is tested in several ways.
The paper's folds hold out one position of every bin at a time. Each set of predictions is scored
on bins of three widths, and in degrees.
"""

# %%
heads = eb.datasets.render_heads(3, np.arange(1, 51))


def lda_and_neighbour(X_train, pose_train, X_test):
    W = ridge_directions(X_train, (pose_train - 1) // 10, 3, 1.0)
    distances = np.linalg.norm((X_test @ W)[:, None] - X_train @ W, axis=2)
    return pose_train[distances.argmin(axis=1)]


tests = {f"paper's folds, gap {gap}": (heads.pose % 10, gap) for gap in (0, 1, 2, 3)}
tests["a person at a time"] = (heads.identity, 0)
print(f"{'test':22}{'5° bins':>10}{'10° bins':>10}{'25° bins':>10}{'error':>8}")
for name, (folds, gap) in tests.items():
    labels = heads.pose, heads.identity, folds
    guesses = guarded_predictions(heads.pixels, *labels, gap, lda_and_neighbour)
    scores = [score_poses(heads.pose, guesses, width, 1, None) for width in (5, 10, 25)]
    accuracies = "".join(f"{accuracy:10.0%}" for accuracy, _ in scores)
    print(f"{name:22}{accuracies}{scores[0][1]:7.1f}°")

# %% [markdown]
r"""
# Written questions

*These 20 marks are given by a person, apart from the 80 above. About 150 words each is enough.*

## Question A: The auditor's report (10 marks)

1. All whole angles are equally common, and bins are $10°$ wide. One classifier is always wrong by
   exactly $2°$. Another is exactly right nine times out of ten, and otherwise wrong by $60°$. Give
   the accuracy and the error of each. Which would you rather have?
2. Explain how the table changes down its rows, and why its three accuracies differ.
3. The classifier is for a car, to watch drivers it has never seen. Which one figure in the table
   would you quote, and with what warning?
"""

# %% [markdown] written="A" points=10
r"""
### BEGIN SOLUTION
1. (4 marks) Two of a bin's ten angles are carried over its edge, so the first has 80% and $2°$.
   The second has 90% and $6°$. The two measures rank them in opposite orders, because accuracy
   counts a slip over an edge and a gross blunder alike. Accept either choice, given a reason.
2. (4 marks) With a gap $g$ no training image of the same person is nearer than $g + 1$ degrees,
   and there are fewer training images, so the error grows and more guesses cross an edge. Holding
   out a person removes their appearance altogether. Along a row the predictions are the same:
   wider bins just have fewer edges to cross.
3. (2 marks) The error in degrees for a person at a time: it matches the use, and no choice of
   bins can flatter it. It rests on only three people, who are rendered, under one light.
### END SOLUTION
"""

# %% [markdown]
r"""
## Question B: Why the small problem is enough (10 marks)

1. Let $V$ be the span of the centred images $z - \mu$. Prove that every solution of
   $S_B w = \lambda (S_W + \rho I) w$ with $\lambda > 0$ and $\rho > 0$ lies in $V$.
2. Where do the directions point as $\rho \to \infty$?
3. With more pixels than images, where do the training images of one class land as $\rho \to 0$?
   Why is that bad news for a nearest neighbour that should report degrees?
"""

# %% [markdown] written="B" points=10
r"""
### BEGIN SOLUTION
1. (5 marks) Each $\mu_i - \mu$ is an average of centred images, and each $z - \mu_i$ is
   $(z - \mu) - (\mu_i - \mu)$, so both lie in $V$. For any $w$, $S_B w$ and $S_W w$ are
   combinations of those vectors. Hence $w = (S_B w / \lambda - S_W w) / \rho$ lies in $V$.
2. (2 marks) $S_W$ becomes negligible beside $\rho I$, so they tend to the leading eigenvectors of
   $S_B$: the principal components of the class means, weighted by class size.
3. (3 marks) There are directions with $S_W w = 0$ but $S_B w \ne 0$, whose ratio grows as
   $1/\rho$, so they win. Along them all the training images of a class land on one point. Which
   of them is nearest then says next to nothing about the pose within the bin.
### END SOLUTION
"""
