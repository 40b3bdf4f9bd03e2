# %% [markdown]
r"""
# Assignment 3: A door that knows its members

*Goes with chapter 3, on the subspace recognition experiment.*

The chapter's recogniser has an easy life: every face it meets is uncovered, and belongs to someone
it knows. A camera at a door meets scarves and strangers. You will build the parts that such a door
needs, and test them without fooling yourself.

Images are rows. A *basis* is an $n \times K$ matrix with orthonormal columns $e_k$, and the
similarity of an image $z$ to its subspace is $S(z) = \sum_k (e_k^\top z)^2$. As in the chapter,
subspaces come from the autocorrelation matrix $X^\top X / N$: **no mean is subtracted**.
"""

# %% setup=true
import checking
import matplotlib.pyplot as plt
import numpy as np

import eigenbook as eb

# %% [markdown]
r"""
## Task 1: Let the data choose K (14 marks)

The paper fixes $K = 5$ for everybody. Instead, give each person as many dimensions as their images
need. The *energy* of the images is $\sum_i \lVert z_i \rVert^2$, and a subspace *holds*
$\sum_i S(z_i)$ of it. Return the leading eigenvectors of the autocorrelation matrix, largest
eigenvalue first: as few as will hold at least a given share of the energy.

**Hard cases.** With 100,000 pixels the autocorrelation matrix does not fit in memory, though a few
images do. Images may be `uint8`. With `share=1`, return as many columns as the images have rank,
and none that is only rounding error; a shortfall of $10^{-12}$ in the share does not count.
"""


# %% answer="energy_basis"
def energy_basis(X, share):
    """The (n, K) basis for images X (N, n), with 0 < share <= 1."""
    ### BEGIN SOLUTION
    _, singular, rows = np.linalg.svd(X.astype(float), full_matrices=False)
    held = np.cumsum(singular**2) / np.sum(singular**2)
    return rows[: np.searchsorted(held, share - 1e-12) + 1].T
    ### END SOLUTION


# %% check="energy_basis" points=9
def verify_energy_basis(X, share, axes):
    basis = checking.call(energy_basis, X, share)
    basis = checking.array(basis, axes.shape, "your basis")
    assert checking.close(basis.T @ basis, np.eye(basis.shape[1])), "it is not orthonormal"
    assert checking.close(np.abs(np.sum(basis * axes, axis=0)), 1), (
        "your columns are not the leading eigenvectors of the autocorrelation matrix, in order"
    )


def images_with(rng, n, energies):
    axes = np.linalg.qr(rng.normal(size=(n, len(energies)))).Q
    mixing = np.linalg.qr(rng.uniform(size=(12, len(energies)))).Q
    return rng.uniform(1, 9) * mixing * np.sqrt(energies) @ axes.T, axes


def check_energy_basis(rng):
    for K in range(1, 5):
        energies = rng.uniform(0.5, 0.9, 6).cumprod()
        X, axes = images_with(rng, 20, energies)
        share = (energies[:K].sum() - rng.uniform(0.1, 0.9) * energies[K - 1]) / energies.sum()
        verify_energy_basis(X, share, axes[:, :K])


checking.run(check_energy_basis)
### BEGIN HIDDEN TESTS
checking.run(check_energy_basis, seed=3109, repeats=3)
### END HIDDEN TESTS

# %% check="energy_basis-hard" points=5
# Hidden: 100,000 pixels, uint8 images, and share=1.
### BEGIN HIDDEN TESTS


def check_energy_basis_hard(rng):
    for n, energies in [(20, [9, 4, 1])] * 8 + [(30, [5, 1e-4]), (100_000, [9, 4, 2, 1])]:
        X, axes = images_with(rng, n, energies)
        verify_energy_basis(X, 1.0, axes)
    X = rng.integers(0, 256, (4, 9), dtype=np.uint8)
    verify_energy_basis(X, 1.0, np.linalg.svd(X / 255).Vh[:4].T)


checking.run(check_energy_basis_hard, seed=3137)
### END HIDDEN TESTS

# %% [markdown]
r"""
## Task 2: See behind a scarf (16 marks)

A scarf covers some pixels, and we know which. Write $z_v$ for the visible pixels, and $B_v$ for the
same rows of the basis $B$. The columns of $B_v$ are no longer orthonormal, so inner products no
longer give the best coefficients. Find the $c$ that minimises $\lVert z_v - B_v c \rVert$. Return
the whole face $Bc$ that it predicts, and the share of the visible energy that it explains:

$$\text{score} = \frac{\lVert B_v c \rVert^2}{\lVert z_v \rVert^2}.$$

**Hard cases.** Covered pixels may hold anything, even NaN. With fewer visible pixels than $K$,
many $c$ fit: take the shortest. If every visible pixel is 0, the face and the score are 0.
"""


# %% answer="fill_in"
def fill_in(z, basis, visible):
    """The face (n,) and the score, from z (n,), basis (n, K) and the booleans visible (n,)."""
    ### BEGIN SOLUTION
    face = basis @ np.linalg.lstsq(basis[visible], z[visible])[0]
    energy = np.sum(z[visible] ** 2)
    return face, np.sum(face[visible] ** 2) / energy if energy else 0.0
    ### END SOLUTION


# %% check="fill_in" points=10
def verify_fill_in(z, basis, visible, true_face, true_score):
    face, score = checking.call(fill_in, z, basis, visible)
    face = checking.array(face, z.shape, "the face")
    assert checking.close(basis @ (basis.T @ face), face), "your face is not in the subspace"
    assert checking.close(face, true_face), "your face is not the best fit to the visible pixels"
    assert checking.close(checking.array(score, (), "the score"), true_score), "the score is wrong"


def check_fill_in(rng):
    for covered in (0, 5, 18):
        basis, visible = checking.random_frame(rng, 30)[:, :4], rng.permutation(30) >= covered
        face = basis @ rng.normal(size=4)
        z = rng.normal(size=30)
        z[visible] = face[visible] + 0.5 * np.linalg.svd(basis[visible]).U[:, -1]
        verify_fill_in(z, basis, visible, face, 1 - 0.25 / np.sum(z[visible] ** 2))


checking.run(check_fill_in)
### BEGIN HIDDEN TESTS
checking.run(check_fill_in, seed=3203, repeats=4)
### END HIDDEN TESTS

# %% check="fill_in-hard" points=6
# Hidden: NaN under the scarf, very few visible pixels, and a black image.
### BEGIN HIDDEN TESTS


def check_fill_in_hard(rng):
    for seen in (2, 3, 12):
        basis, visible = checking.random_frame(rng, 20)[:, :5], rng.permutation(20) < seen
        face = basis @ basis[visible].T @ rng.normal(size=seen)
        verify_fill_in(np.where(visible, face, np.nan), basis, visible, face, 1)
        verify_fill_in(np.where(visible, 0.0, 1.0), basis, visible, 0, 0)


checking.run(check_fill_in_hard, seed=3217, repeats=2)
### END HIDDEN TESTS

# %% [markdown]
r"""
## Task 3: Find the best view, exactly (20 marks)

As a head turns from one camera to the next, suppose that each axis of its subspace turns in a
plane of its own:

$$e_k(x) = u_k \cos(\theta_k x) + v_k \sin(\theta_k x), \qquad 0 \le x \le 1,$$

where all the $u_k$ and $v_k$ together are orthonormal. Find the $x$ at which
$S_x(z) = \sum_k (e_k(x)^\top z)^2$ is greatest, and return it with that similarity. You must come
within $10^{-6} \lVert z \rVert^2$ of the true maximum. If several $x$ do, any of them passes.

First reduce $z$ to the $2K$ numbers $u_k^\top z$ and $v_k^\top z$, after which each trial of $x$ is
cheap. A coarse grid alone is not exact, and an optimiser alone may climb the wrong peak. Bound the
curvature of $S_x$ for this path, as the chapter does for its own, to see how fine a grid you need.

**Hard cases.** The maximum may be at an end, or $z$ may be 0. The angles may be as large as 10
radians, as on a turntable, and then there are several peaks of nearly the same height.
"""


# %% answer="best_view"
def best_view(z, U, V, angles):
    """The best x and its similarity, from z (n,), U and V (n, K), and angles (K,)."""
    ### BEGIN SOLUTION
    # |S''| <= 2 angle^2 |z|^2, so a step h loses at most (angle * h)^2 / 4 of |z|^2.
    x = np.linspace(0, 1, int(1000 * np.abs(angles).max()) + 2)
    phases = np.outer(x, angles)
    scores = np.sum((z @ U * np.cos(phases) + z @ V * np.sin(phases)) ** 2, axis=1)
    return x[scores.argmax()], scores.max()
    ### END SOLUTION


# %% check="best_view" points=10
def verify_best_view(z, U, V, angles, known):
    def similarity(x):
        return np.sum((z @ (U * np.cos(angles * x) + V * np.sin(angles * x))) ** 2)

    x, score = checking.array(checking.call(best_view, z, U, V, angles), (2,))
    assert 0 <= x <= 1, "x is outside [0, 1]"
    assert checking.close(score, similarity(x), 1e-6 * z @ z), "the score is not S_x at your x"
    assert similarity(x) >= similarity(known) - 1e-6 * z @ z, "another x has a higher similarity"


def check_best_view(rng):
    for K in (1, 3, 5):
        U, V, rest = np.hsplit(checking.random_frame(rng, 14), [K, 2 * K])
        angles, x = rng.uniform(0.8, 1.5, K), rng.uniform()
        z = (U * np.cos(angles * x) + V * np.sin(angles * x)) @ rng.normal(size=K)
        verify_best_view(z + 0.1 * rest[:, 0], U, V, angles, x)


checking.run(check_best_view)
### BEGIN HIDDEN TESTS
checking.run(check_best_view, seed=3301, repeats=5)
### END HIDDEN TESTS

# %% check="best_view-hard" points=10
# Hidden: maxima at the ends, a black image, and many peaks of nearly the same height.
### BEGIN HIDDEN TESTS


def check_best_view_hard(rng):
    U, V, _ = np.hsplit(checking.random_frame(rng, 8), [3, 6])
    for x in (-0.2, 1.2):
        z = U[:, 0] * np.cos(x) + V[:, 0] * np.sin(x)
        verify_best_view(z, U, V, np.array([1, 0.5, 0]), np.clip(x, 0, 1))
    verify_best_view(np.zeros(8), U, V, np.ones(3), 0.5)
    for _ in range(20):
        angles, x = rng.uniform([8, 0.5, -10], [10, 1, 10]), rng.uniform()
        z = (U * np.cos(angles * x) + V * np.sin(angles * x)) @ [30, 1, 0.3]
        verify_best_view(z, U, V, angles, x)


checking.run(check_best_view_hard, seed=3323)
### END HIDDEN TESTS

# %% [markdown]
r"""
## Task 4: Test under a light you have never seen (16 marks)

Tomorrow's light will not be one of today's. To learn how the door will cope, name each image using
only the images taken under *other* lights. For each light in turn: set aside every image with that
light, give each person the subspace of the $K$ leading eigenvectors of their remaining images,
and name each image set aside after the person with the greatest similarity.

Return the names in the order of the images.

**Hard cases.** The images come in any order, and labels may be strings. A person may have several
images under one light, or none. A person left with fewer than $K$ images has only as many
dimensions as images, and a person left with none cannot be named.
"""


# %% answer="name_under_new_light"
def name_under_new_light(X, person, light, K):
    """The predicted person (N,) for images X (N, n) with labels person (N,) and light (N,)."""
    ### BEGIN SOLUTION
    names = np.empty_like(person)
    for lamp in np.unique(light):
        test = light == lamp
        train = ~test
        people = np.unique(person[train])
        scores = []
        for p in people:
            axes = np.linalg.svd(X[train & (person == p)], full_matrices=False).Vh[:K]
            scores.append(np.sum((X[test] @ axes.T) ** 2, axis=1))
        names[test] = people[np.argmax(scores, axis=0)]
    return names
    ### END SOLUTION


# %% check="name_under_new_light" points=9
def check_name_under_new_light(rng):
    # Every image is of the person on its label, except one that looks like somebody else.
    axes = checking.random_frame(rng, 60)
    person, light = np.repeat(np.arange(4), 6), np.tile(np.arange(6), 4)
    X = 3 * axes[person] + rng.uniform(0.5, 2, (24, 1)) * axes[(person + 1) % 4]
    odd = rng.integers(24)
    double = (person[odd] + 2) % 4
    X[odd] = 3 * axes[double] + 2 * axes[(double + 1) % 4] + 2 * axes[-1]
    names = np.asarray(checking.call(name_under_new_light, X, person, light, 3))
    assert names.shape == person.shape, "there should be one name for each image"
    assert np.all(np.delete(names == person, odd)), "an image in its person's subspace is misnamed"
    assert names[odd] == double, "an image seems to have helped to train its own subspace"


checking.run(check_name_under_new_light)
### BEGIN HIDDEN TESTS
checking.run(check_name_under_new_light, seed=3407, repeats=5)
### END HIDDEN TESTS

# %% check="name_under_new_light-hard" points=7
# Hidden: shuffled images with string labels, repeated lights, and persons with few images.
### BEGIN HIDDEN TESTS


def check_name_under_new_light_hard(rng):
    person = rng.permutation(np.repeat(["ash", "birch", "cedar", "elm", "fir"], [14, 12, 9, 2, 1]))
    light, X = rng.choice(["noon", "dusk", "lamp", "neon"], 38), rng.normal(0.5, 1, (38, 12))
    names = checking.call(name_under_new_light, X, person, light, 3)
    assert len(names) == len(X), "there should be one name for each image"
    for z, lamp, name in zip(X, light, names):
        scores = {}
        for p in set(person[light != lamp]):
            own = X[(person == p) & (light != lamp)]
            axes = np.linalg.eigh(own.T @ own).eigenvectors[:, -min(3, len(own)) :]
            scores[p] = np.sum((z @ axes) ** 2)
        assert name == max(scores, key=scores.get), "a name is not the one the other lights give"


checking.run(check_name_under_new_light_hard, seed=3433, repeats=2)
### END HIDDEN TESTS

# %% [markdown]
r"""
## Task 5: Keep strangers out (14 marks)

The greatest similarity always names somebody, even for a stranger. So the door opens only if an
image's best score is **strictly above** a threshold. You have a table of scores, with a row for
each image and a column for each member, and the truth: the member's column, or $-1$ for a stranger.

Return the *lowest* threshold that lets in at most a share $\alpha$ of the strangers' images. Return
also the *rate* at that threshold: the share of members' images that are both let in and rightly
named. There is at least one image of each kind, and $0 \le \alpha < 1$.

**Hard cases.** $\alpha$ may be 0. Several images may have the same best score. Scores may be
negative.
"""


# %% answer="door_threshold"
def door_threshold(scores, truth, alpha):
    """The threshold and the rate, from scores (N, members) and truth (N,)."""
    ### BEGIN SOLUTION
    best, stranger = scores.max(axis=1), truth == -1
    threshold = np.sort(best[stranger])[::-1][int(alpha * stranger.sum())]
    welcomed = (best > threshold) & (scores.argmax(axis=1) == truth)
    return threshold, welcomed[~stranger].mean()
    ### END SOLUTION


# %% check="door_threshold" points=9
def verify_door_threshold(scores, truth, alpha):
    threshold, rate = checking.array(checking.call(door_threshold, scores, truth, alpha), (2,))
    strangers = scores[truth == -1].max(axis=1)
    assert np.mean(strangers > threshold) <= alpha, "too many strangers get in"
    assert np.mean(strangers > threshold - 1e-9) > alpha, "a lower threshold would do"
    members = [threshold < row[t] == max(row) for row, t in zip(scores, truth) if t != -1]
    assert checking.close(rate, np.mean(members)), "the threshold is right, but not the rate"


def check_door_threshold(rng):
    for alpha in (0.125, 0.25, 0.5):
        truth = rng.permutation(np.repeat([-1, 0, 1, 2], [30, 15, 15, 15]))
        scores = rng.uniform(size=(75, 3)) + 0.3 * (truth[:, None] == np.arange(3))
        verify_door_threshold(scores, truth, alpha)


checking.run(check_door_threshold)
### BEGIN HIDDEN TESTS
checking.run(check_door_threshold, seed=3511, repeats=4)
### END HIDDEN TESTS

# %% check="door_threshold-hard" points=5
# Hidden: alpha = 0, equal scores, and negative scores.
### BEGIN HIDDEN TESTS


def check_door_threshold_hard(rng):
    for alpha in (0.0, 0.25, 0.5, 0.9375):
        truth = rng.permutation(np.repeat([-1, 0, 1], [16, 20, 20]))
        scores = rng.integers(-9, -2, (56, 1)) - rng.permuted(np.tile([0.0, 1.0], (56, 1)), axis=1)
        verify_door_threshold(scores, truth, alpha)


checking.run(check_door_threshold_hard, seed=3527, repeats=3)
### END HIDDEN TESTS

# %% [markdown]
r"""
## Experiment

This cell carries no marks, but question A needs its picture. Of twelve rendered people, six are
members, whose subspaces are learnt under half the lights. Under the other lights all twelve come to
the door in a black scarf that rises from the chin. One door knows which pixels are covered. The
other takes the scarf for part of the face.
"""

# %%
heads = eb.datasets.render_heads(12, [0], eb.datasets.LIGHTS, crop="face")
learning = heads.light % 2 == 0
bases = [energy_basis(heads[learning & (heads.identity == p)].pixels, 0.995) for p in range(6)]
visitors = heads[~learning]
who = np.where(visitors.identity < 6, visitors.identity, -1)


def rate_at_door(faces, visible):
    table = np.array([[fill_in(z, basis, visible)[1] for basis in bases] for z in faces])
    return 100 * door_threshold(table, who, 0.05)[1]


heights, rates = [0, 4, 8, 12, 16, 20, 24], []
for height in heights:
    uncovered = np.arange(32 * 32) < 32 * (32 - height)
    faces = visitors.pixels * uncovered
    rates.append([rate_at_door(faces, mask) for mask in (uncovered, np.ones_like(uncovered))])
plt.plot(heights, rates, "o-", label=["knows about the scarf", "does not"])
plt.xlabel("rows covered, out of 32")
plt.ylabel("members welcomed (%)")
plt.title("At most 5% of strangers are let in")
plt.legend()
plt.show()
print("K for each member:", [basis.shape[1] for basis in bases])

# %% [markdown]
r"""
# Written questions

*These 20 marks are given by a person, apart from the 80 above. About 150 words each is enough.*

## Question A: Would you sell this door? (10 marks)

1. Describe and explain the two curves. What happens to every score, a stranger's too, when only
   $K$ pixels are visible?
2. The score is divided by $\lVert z_v \rVert^2$. Why does that matter to the door, when it makes
   no difference to the chapter's recogniser?
3. The advertisement says "only 5% of strangers get in". Give two reasons why this experiment does
   not show that, and say how you would repair it.
"""

# %% [markdown] written="A" points=10
r"""
### BEGIN SOLUTION
1. (4 marks) The door that ignores the scarf fails far sooner: no subspace explains a black band,
   so its scores come to reflect how much light fell under the scarf more than who is there. The
   other only loses evidence. With $K$ visible pixels $B_v$ is square, and almost surely invertible,
   so every subspace fits every image and all scores are 1.
2. (2 marks) The recogniser compares persons for one image, and a common factor cannot change the
   winner. The door compares all images with one threshold. Without the division a brightly lit
   stranger would beat a dimly lit member.
3. (4 marks) The threshold was chosen on the very images that it is judged on, so 5% holds by
   construction. And those images show only six strangers, so they are far from independent: one
   look-alike decides the result. Also accept: the heads are rendered; each scarf height has its
   own threshold. Fix the threshold on one group of people, test on many others, and give an
   interval that resamples persons.
### END SOLUTION
"""

# %% [markdown]
r"""
## Question B: Is a larger K an unfair advantage? (10 marks)

1. Show that adding a column to a basis can never lower the score of Task 2.
2. An image is pure noise: its $m$ visible pixels are independent standard normal numbers. Show
   that its expected score is $K/m$, if $B_v$ has rank $K$.
3. Task 1 gives members different values of $K$. Whom will strangers tend to be taken for, and does
   a scarf make that better or worse? Propose a remedy, and say what data it needs.
"""

# %% [markdown] written="B" points=10
r"""
### BEGIN SOLUTION
1. (3 marks) The best fit $B_v c$ is perpendicular to what it leaves over, so the score is
   $1 - \min_c \lVert z_v - B_v c \rVert^2 / \lVert z_v \rVert^2$. With one more column, the old $c$
   and a zero is still a candidate, so the minimum cannot rise.
2. (4 marks) Take orthonormal coordinates whose first $K$ span the columns of $B_v$. The new
   coordinates $y_j$ are again independent standard normals, and the score is
   $\sum_{j \le K} y_j^2 / \lVert y \rVert^2$. The $m$ shares $y_j^2 / \lVert y \rVert^2$ sum to 1
   and, by symmetry, have equal means, so each has mean $1/m$.
3. (3 marks) Other things being equal, the member with the largest $K$. A scarf lowers $m$, so each
   extra dimension is worth more. Give each member a threshold of their own, set on strangers who
   are not in the test. Subtracting $K/m$ earns 1 of these marks: faces resemble each other far
   more than noise does, so it is the wrong correction for them.
### END SOLUTION
"""
