# %% [markdown]
r"""
# Assignment 2: Forecasting an ellipsoid

*Goes with chapter 2, on interpolating hyper-ellipsoids.*

A tracking station reports where a satellite might be as an ellipsoid, which turns and stretches
as the satellite goes round. Reports are rare. You will read an ellipsoid from its equation, match
its axes to those of the next report, forecast the one after, and measure how good a forecast is.

The ellipsoid of a mean $\mu$ and a covariance $\Sigma = E \Lambda E^\top$ is the surface
$(z - \mu)^\top \Sigma^{-1} (z - \mu) = 1$. Its axes are the columns of $E$, and their *lengths*
are $\sqrt{\lambda_j}$. A *frame* is an orthogonal matrix whose columns are axes.
"""

# %% setup=true
import checking
import matplotlib.pyplot as plt
import numpy as np
import scipy.linalg

# %% [markdown]
r"""
## Task 1: Read an ellipsoid from its equation (14 marks)

The station sends a symmetric matrix $A$, a vector $b$ and a number $c$. The surface is

$$z^\top A z + 2 b^\top z + c = 0.$$

Complete the square to bring this to the form above. Return the centre, the axis lengths from
longest to shortest, and the frame in the same order.

**Hard cases.** Multiplying the equation by any number but zero, however small, and even if it is
negative, leaves the surface as it was. Some equations describe no ellipsoid, such as
$z_1^2 - z_2^2 = 1$ and $z_1^2 + z_2^2 = -1$: raise `ValueError` for those.
"""


# %% answer="read_ellipsoid"
def read_ellipsoid(A, b, c):
    """The centre (n,), the descending lengths (n,) and the frame (n, n)."""
    ### BEGIN SOLUTION
    centre = -np.linalg.solve(A, b)
    level = centre @ A @ centre - c
    curvatures, frame = np.linalg.eigh(A * np.sign(level))
    if curvatures[0] <= 0:
        raise ValueError("the equation describes no ellipsoid")
    return centre, np.sqrt(abs(level) / curvatures), frame
    ### END SOLUTION


# %% check="read_ellipsoid" points=9
def verify_read_ellipsoid(rng, n, factor):
    mean, root = rng.normal(size=n), checking.random_frame(rng, n) * rng.uniform(0.5, 3, n)
    A = factor * np.linalg.inv(root @ root.T)
    equation = (A + A.T) / 2, -A @ mean, mean @ A @ mean - factor
    centre, lengths, E = checking.call(read_ellipsoid, *equation)
    lengths, E = checking.array(lengths, (n,), "lengths"), checking.array(E, (n, n), "the frame")
    assert checking.close(checking.array(centre, (n,), "the centre"), mean), "the centre is wrong"
    assert checking.close(E.T @ E, np.eye(n)), "your frame is not orthogonal"
    assert np.all(np.diff(lengths) <= 1e-9), "the lengths do not run from longest to shortest"
    assert lengths[-1] > 0, "a length is not positive"
    assert checking.close(E * lengths**2 @ E.T, root @ root.T), (
        "your axes and lengths describe another ellipsoid"
    )


def check_read_ellipsoid(rng):
    for n in (2, 3, 6):
        verify_read_ellipsoid(rng, n, rng.uniform(2, 5))


checking.run(check_read_ellipsoid)
### BEGIN HIDDEN TESTS
checking.run(check_read_ellipsoid, seed=2111, repeats=4)
### END HIDDEN TESTS

# %% check="read_ellipsoid-hard" points=5
# Hidden: equations multiplied by negative and tiny numbers, and surfaces that are no ellipsoid.
### BEGIN HIDDEN TESTS


def check_read_ellipsoid_hard(rng):
    for factor in (-1, -7.5, 1e-12, -1e12):
        verify_read_ellipsoid(rng, 4, factor)
    for diagonal, c in [([1.0, -2.0, 3.0], -1.0), ([1.0, 2.0, 3.0], 1.0)]:
        try:
            checking.call(read_ellipsoid, np.diag(diagonal), np.zeros(3), c)
        except ValueError:
            continue
        raise AssertionError("an equation that describes no ellipsoid should raise ValueError")


checking.run(check_read_ellipsoid_hard, seed=2129)
### END HIDDEN TESTS

# %% [markdown]
r"""
## Task 2: The best signs (16 marks)

Two frames $E_0$ and $E_1$ have their axes matched already, column by column, but each axis of
$E_1$ could point either way. Choose signs $s_j = \pm 1$ so that

$$R = E_1 \operatorname{diag}(s) E_0^\top$$

is a rotation, and so that among all such rotations $\lVert R - I \rVert_F$, the root of the sum
of squared entries, is least. Return the signs.

There are $2^n$ choices, and $n$ may be 40, so do not try them all. Expand
$\lVert R - I \rVert_F^2$ in terms of the cosines $e_{0j}^\top e_{1j}$, and see what each sign
costs. The chapter's Steps 2 and 3 come close, but are not always best.

**Hard cases.** Either frame may have determinant $-1$. The signs that you would like best may
give a reflection. A cosine may be exactly 0; if two choices are equally good, either passes.
"""


# %% answer="best_signs"
def best_signs(E0, E1):
    """The (n,) signs, each 1 or -1, for the columns of E1."""
    ### BEGIN SOLUTION
    cosines = np.sum(E0 * E1, axis=0)
    signs = np.where(cosines < 0, -1, 1)
    if np.linalg.det(E1 * signs @ E0.T) < 0:
        signs[np.argmin(np.abs(cosines))] *= -1
    return signs
    ### END SOLUTION


# %% check="best_signs" points=7
def verify_best_signs(E0, E1):
    n = len(E0)
    signs = checking.array(checking.call(best_signs, E0, E1), (n,))
    assert checking.close(np.abs(signs), 1), "every sign must be 1 or -1"
    R = checking.rotation(E1 * signs @ E0.T, n, "the matrix R from your signs")
    for i, j in zip(*np.triu_indices(n, 1)):
        rival = signs.copy()
        rival[[i, j]] *= -1
        gain = np.linalg.norm(R - np.eye(n)) - np.linalg.norm(E1 * rival @ E0.T - np.eye(n))
        assert gain < 1e-9, "other signs give a rotation that is nearer to the identity"


def check_best_signs(rng):
    for n in (2, 3, 4, 6):
        E0 = checking.random_frame(rng, n)
        E1 = checking.turn(checking.random_frame(rng, n), rng.uniform(-1, 1, n // 2)) @ E0
        verify_best_signs(E0, E1 * rng.permutation([-1, -1] + [1] * (n - 2)))


checking.run(check_best_signs)
### BEGIN HIDDEN TESTS
checking.run(check_best_signs, seed=2203, repeats=4)
### END HIDDEN TESTS

# %% check="best_signs-hard" points=9
# Hidden: unrelated frames of either determinant, up to n = 40, and perpendicular axes.
### BEGIN HIDDEN TESTS


def check_best_signs_hard(rng):
    for n in [3, 5, 8] * 10 + [40]:
        verify_best_signs(*(checking.random_frame(rng, n) * rng.choice([-1, 1], n) for _ in "01"))
    verify_best_signs(np.eye(2), np.eye(2)[::-1])
    verify_best_signs(np.eye(3), np.eye(3)[[1, 0, 2]])


checking.run(check_best_signs_hard, seed=2221)
### END HIDDEN TESTS

# %% [markdown]
r"""
## Task 3: Forecast the covariance (20 marks)

Reports at times $t_0 < t_1$ give covariances $\Sigma_0$ and $\Sigma_1$. Forecast the covariance at
any time $t$, on the assumption that the ellipsoid keeps turning at the same rate and each axis
keeps growing or shrinking at the same rate. This is the chapter's path, with one change. There,
an axis that shrinks to nothing grows again, which no forecaster would believe. Here **an axis
whose length would be negative has length zero**.

The eigenvalues of each report are distinct. Between the reports no plane turns by more than a
quarter-turn, so the chapter's steps settle the signs, and `scipy.linalg.logm` is safe.

**Hard cases.** Times far before $t_0$ and after $t_1$. Covariances as small as $10^{-12}$. An
ellipse that turns by exactly a quarter-turn, where either direction passes.
"""


# %% answer="forecast"
def forecast(t0, covariance0, t1, covariance1, t):
    """The (n, n) covariance at the number t."""
    ### BEGIN SOLUTION
    x = (t - t0) / (t1 - t0)
    values0, E0 = np.linalg.eigh(covariance0)
    values1, E1 = np.linalg.eigh(covariance1)
    E1 = E1 * np.where(np.sum(E0 * E1, axis=0) < 0, -1, 1)
    E1[:, 0] *= np.sign(np.linalg.det(E1 @ E0.T))
    E = scipy.linalg.expm(x * scipy.linalg.logm(E1 @ E0.T).real) @ E0
    lengths = np.maximum((1 - x) * np.sqrt(values0) + x * np.sqrt(values1), 0)
    return E * lengths**2 @ E.T
    ### END SOLUTION


# %% check="forecast" points=12
def verify_forecast(rng, n, x, scale=1.0):
    start, planes = checking.random_frame(rng, n), checking.random_frame(rng, n)
    angles = rng.uniform(0.5, 1.4, n // 2)
    first, second = np.arange(2, n + 2) + rng.uniform(-0.4, 0.4, (2, n))

    def truth(x):
        root = checking.turn(planes, x * angles) @ start * (first + x * (second - first)).clip(0)
        return root @ root.T

    t0, t1 = np.cumsum(rng.uniform(1, 5, 2))
    arguments = t0, scale * truth(0), t1, scale * truth(1), t0 + x * (t1 - t0)
    result = checking.array(checking.call(forecast, *arguments), (n, n)) / scale
    assert checking.close(result, result.T), "your result is not symmetric"
    assert checking.close(np.linalg.eigvalsh(result), np.linalg.eigvalsh(truth(x)), 1e-5), (
        "your axes have the wrong lengths"
    )
    assert checking.close(result, truth(x), 1e-5), "the lengths are right, but not the directions"


def check_forecast(rng):
    for n in (2, 3, 4, 5):
        verify_forecast(rng, n, rng.uniform(0.2, 0.8))
        verify_forecast(rng, n, rng.uniform(1.2, 1.8))


checking.run(check_forecast)
### BEGIN HIDDEN TESTS
checking.run(check_forecast, seed=2309, repeats=2)
### END HIDDEN TESTS

# %% check="forecast-hard" points=8
# Hidden: axes that shrink to nothing, tiny covariances, and an exact quarter-turn.
### BEGIN HIDDEN TESTS


def check_forecast_hard(rng):
    for x in (-40.3, -15.5, 20.7, 45.2):
        verify_forecast(rng, 4, x)
    verify_forecast(rng, 3, 0.4, scale=1e-12)
    result = checking.call(forecast, 0.0, np.diag([9.0, 1.0]), 2.0, np.diag([1.0, 9.0]), 1.0)
    result = checking.array(result, (2, 2))
    assert any(checking.close(result, [[5, s], [s, 5]]) for s in (4, -4)), (
        "half-way through a quarter-turn, the ellipse should have turned by 45 degrees"
    )


checking.run(check_forecast_hard, seed=2333)
### END HIDDEN TESTS

# %% [markdown]
r"""
## Task 4: Axes that are free to move (16 marks)

A report may be shaped like a cigar or a pancake, with two or more equal eigenvalues. Within such a
*block* any orthonormal axes describe the same ellipsoid, and `eigh` picks some by accident. Use
the freedom: return the frame $F$ of the same ellipsoid that is nearest to a target frame $T$, so
that $\lVert F - T \rVert_F$ is least. Its determinant may have either sign.

If $E_b$ and $T_b$ are a block's columns, you need the orthogonal $Q$ that brings $E_b Q$ nearest
to $T_b$. That is the orthogonal Procrustes problem, which one SVD solves. What does it do to a
block of one column?

The eigenvalues come in descending order. Count two neighbours as equal if they differ by at most
$10^{-9}$ times the largest eigenvalue.

**Hard cases.** Several blocks, a sphere, a block of zeros, ties blurred by rounding, and
eigenvalues that are all tiny or all huge.
"""


# %% answer="nearest_frame"
def nearest_frame(eigenvalues, E, target):
    """The (n, n) frame nearest to target whose columns go with the same eigenvalues as E's."""
    ### BEGIN SOLUTION
    starts = 1 + np.flatnonzero(-np.diff(eigenvalues) > 1e-9 * eigenvalues[0])
    blocks = []
    for axes, wanted in zip(np.hsplit(E, starts), np.hsplit(target, starts)):
        left, _, right = np.linalg.svd(axes.T @ wanted)
        blocks.append(axes @ left @ right)
    return np.hstack(blocks)
    ### END SOLUTION


# %% check="nearest_frame" points=10
def verify_nearest_frame(rng, pattern, scale=1.0, blur=0.0):
    pattern, n = np.array(pattern, dtype=float), len(pattern)
    eigenvalues = scale * (pattern + blur * np.arange(n)[::-1])
    E, target = checking.random_frame(rng, n), checking.random_frame(rng, n)
    F = checking.array(checking.call(nearest_frame, eigenvalues, E, target), (n, n))
    assert checking.close(F.T @ F, np.eye(n)), "your frame is not orthogonal"
    assert checking.close(F * pattern @ F.T, E * pattern @ E.T), "you have changed the ellipsoid"
    overlap = (F.T @ target) * (pattern[:, None] == pattern)
    assert checking.close(overlap, overlap.T), "turning a block would bring it nearer the target"
    assert np.linalg.eigvalsh(overlap)[0] > -1e-6, "reversing an axis would bring it nearer"


def check_nearest_frame(rng):
    for pattern in ([4, 1, 1], [4, 4, 1], [5, 3, 3, 3, 1], [3, 2, 1]):
        verify_nearest_frame(rng, pattern)


checking.run(check_nearest_frame)
### BEGIN HIDDEN TESTS
checking.run(check_nearest_frame, seed=2411, repeats=4)
### END HIDDEN TESTS

# %% check="nearest_frame-hard" points=6
# Hidden: several blocks, spheres, zeros, rounding, and very small and large scales.
### BEGIN HIDDEN TESTS


def check_nearest_frame_hard(rng):
    for pattern in ([2, 2, 2, 2], [5, 5, 3, 2, 2, 2], [1, 0, 0, 0], [1, 1, 0.999, 0.5]):
        for scale in (1e-12, 1, 1e12):
            verify_nearest_frame(rng, pattern, scale, blur=1e-13)


checking.run(check_nearest_frame_hard, seed=2437)
### END HIDDEN TESTS

# %% [markdown]
r"""
## Task 5: Score a forecast (14 marks)

The Bhattacharyya distance gives two densities $p_0$ and $p_1$ an equal say. The *Chernoff
distance* gives them the shares $1 - s$ and $s$, for $0 \le s \le 1$:

$$C_s = -\ln \int p_0(z)^{1-s} \, p_1(z)^s \, dz.$$

For Gaussians, with $\delta = \mu_1 - \mu_0$ and $\Sigma = s\Sigma_0 + (1 - s)\Sigma_1$ (note which
share goes where), the integral comes to

$$C_s = \frac{s(1-s)}{2} \, \delta^\top \Sigma^{-1} \delta
+ \frac12 \ln \frac{\det\Sigma}{(\det\Sigma_0)^s (\det\Sigma_1)^{1-s}}.$$

Compute it. The check compares your answer with the integral itself, summed on a grid.

**Hard cases.** In 300 dimensions a determinant can be far too large or too small for a float,
though the distance is an ordinary number. A density is at distance 0 from itself.
"""


# %% answer="chernoff"
def chernoff(mean0, covariance0, mean1, covariance1, s):
    """The distance C_s between two Gaussians of full rank, as a number."""
    ### BEGIN SOLUTION
    blend, shift = s * covariance0 + (1 - s) * covariance1, mean1 - mean0
    logs = np.linalg.slogdet([blend, covariance0, covariance1]).logabsdet
    return (s * (1 - s) * shift @ np.linalg.solve(blend, shift) + logs @ [1, -s, s - 1]) / 2
    ### END SOLUTION


# %% check="chernoff" points=8
def verify_chernoff(rng, n, s, scale=1.0):
    # Independent coordinates let the integral split into n integrals along a line.
    means, widths = rng.uniform(-1, 1, (2, n, 1)), rng.uniform(0.5, 2, (2, n, 1))
    z, dz = np.linspace(-20, 20, 401, retstep=True)
    p0, p1 = np.exp(-(((z - means) / widths) ** 2) / 2) / (np.sqrt(2 * np.pi) * widths)
    integral = -np.log(np.sum(p0 ** (1 - s) * p1**s, axis=1) * dz).sum()
    mix = scale * checking.random_frame(rng, n) * rng.uniform(0.5, 2, (n, 1))
    g0, g1 = [(mix @ m[:, 0], mix @ (w**2 * mix.T)) for m, w in zip(means, widths)]
    distance = checking.array(checking.call(chernoff, *g0, *g1, s), ())
    assert checking.close(distance, integral), f"your distance is not the integral at s = {s:.2f}"
    assert checking.close(checking.call(chernoff, *g0, *g0, s), 0), "C_s(p, p) should be 0"


def check_chernoff(rng):
    for n, s in [(1, 0.5), (2, rng.uniform(0.1, 0.4)), (5, rng.uniform(0.6, 0.9))]:
        verify_chernoff(rng, n, s)


checking.run(check_chernoff)
### BEGIN HIDDEN TESTS
checking.run(check_chernoff, seed=2503, repeats=3)
### END HIDDEN TESTS

# %% check="chernoff-hard" points=6
# Hidden: 300 dimensions at very large and very small scales, and s = 0 and 1.
### BEGIN HIDDEN TESTS


def check_chernoff_hard(rng):
    for n, s, scale in [(300, 0.3, 100), (300, 0.8, 1e-6), (3, 0.0, 1), (3, 1.0, 1)]:
        verify_chernoff(rng, n, s, scale)


checking.run(check_chernoff_hard, seed=2521)
### END HIDDEN TESTS

# %% [markdown]
r"""
## Experiment

This cell carries no marks, but question A needs its picture. A simulated ellipse turns steadily
and keeps its shape. The station estimates it from 200 samples at times 0 and 1, and you forecast
it at time 3. Your `chernoff` scores the forecast against the truth, and does the same for a lazy
forecaster who repeats the last report. The trial is run for ellipses from round to thin.
"""

# %%
rng = np.random.default_rng(0)
origin, ratios = np.zeros(2), [1.0, 1.1, 1.2, 1.4, 1.7, 2.0, 3.0, 4.0]


def trial(ratio):
    roots = [checking.turn(np.eye(2), 0.3 * t) * [ratio, 1] for t in (0, 1, 3)]
    first, last = (np.cov(root @ rng.normal(size=(2, 200))) for root in roots[:2])
    guesses = forecast(0, first, 1, last, 3), last
    return [chernoff(origin, guess, origin, roots[2] @ roots[2].T, 0.5) for guess in guesses]


errors = [np.median([trial(ratio) for _ in range(40)], axis=0) for ratio in ratios]
plt.semilogy(ratios, errors, "o-", label=["forecast", "repeat the last report"])
plt.xlabel("long axis / short axis")
plt.ylabel("distance from the truth (median of 40 trials)")
plt.legend()
plt.show()

# %% [markdown]
r"""
# Written questions

*These 20 marks are given by a person, apart from the 80 above. About 150 words each is enough.*

## Question A: When not to forecast (10 marks)

1. For which ellipses does the lazy forecaster win? Explain both ends of the picture.
2. Each report measures an axis length with an independent error of standard deviation $\sigma$.
   Derive the standard deviation of the forecast length at $x = (t - t_0)/(t_1 - t_0)$, far from
   zero length. Evaluate it at $x = 1/2$ and $x = 3$.
3. Would `nearest_frame` rescue the forecast of the round ellipse?
"""

# %% [markdown] written="A" points=10
r"""
### BEGIN SOLUTION
1. (4 marks) The lazy forecaster wins for round and nearly round ellipses; accept a crossing read
   from the student's own picture. Turning a round ellipse changes little, so the old report stays
   good, while the forecast magnifies sampling noise in both lengths and direction. A thin ellipse
   has a well-measured direction, and ignoring its turn is a large error.
2. (4 marks) The length is $(1 - x)\ell_0 + x\ell_1$, so its standard deviation is
   $\sigma\sqrt{(1 - x)^2 + x^2}$. That is $0.71\sigma$ at $x = 1/2$, where errors average out,
   and $3.6\sigma$ at $x = 3$.
3. (2 marks) No. Sampling separates the eigenvalues by far more than $10^{-9}$, so it finds no
   block. And against a round truth only the lengths count, which it does not touch.
### END SOLUTION
"""

# %% [markdown]
r"""
## Question B: Why your signs are best (10 marks)

1. Prove that your rule in Task 2 gives the least $\lVert R - I \rVert_F$ among rotations.
2. The satellite's ellipse really turns by $100°$ between two reports. What turn does `forecast`
   assume? At which times is its covariance right nevertheless? How often must the station report?
"""

# %% [markdown] written="B" points=10
r"""
### BEGIN SOLUTION
1. (6 marks) As $R$ is orthogonal, $\lVert R - I \rVert_F^2 = 2n - 2\operatorname{tr}R$, and
   $\operatorname{tr}R = \sum_j s_j c_j$ with $c_j = e_{0j}^\top e_{1j}$. The sum is greatest when
   every $s_j c_j \ge 0$. If those signs give a rotation, we are done. If not, an odd number of them
   must change, since each change reverses the determinant. Changing $s_j$ lowers the trace by
   $2|c_j|$, so the cheapest repair is one change, at the least $|c_j|$.
2. (4 marks) An ellipse looks the same after a half-turn, so `forecast` assumes $-80°$. Its
   direction is out by $180° x$, which cannot be seen when $x$ is a whole number. The station must
   report often enough for the turn between reports to stay below $90°$.
### END SOLUTION
"""
