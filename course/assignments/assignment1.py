# %% [markdown]
r"""
# Assignment 1: Animating rotations

*Goes with chapter 1, on diagonalising rotations.*

An animator sets a few poses of an object and leaves the computer to fill in the rest. In three
dimensions there are special tricks for this. You will build a toolkit that needs none of them,
and works in any number of dimensions: aim one direction at another, measure how far apart two
poses are, play a sequence of poses, and average poses that were measured with noise.

Throughout, a *pose* is a rotation $R \in SO(n)$, and the turn that takes pose $R_0$ to pose $R_1$
is $R_1 R_0^\top$. Angles are in radians.
"""

# %% setup=true
import checking
import matplotlib.pyplot as plt
import numpy as np
import scipy.linalg

# %% [markdown]
r"""
## Task 1: Aim one direction at another (14 marks)

Many rotations take the direction of a vector $a$ to the direction of $b$. The smallest turns the
plane that holds both, and leaves everything perpendicular to that plane alone. If $u$ and $v$ are
an orthonormal basis of the plane, then turning it by $\theta$ sends

$$u \mapsto u\cos\theta + v\sin\theta, \qquad v \mapsto v\cos\theta - u\sin\theta.$$

Write that map as a matrix built from $I$ and outer products such as $v u^\top$. Then choose $u$,
$v$ and $\theta$ to suit $a$ and $b$, which are not zero but need not have length 1.

**Hard cases.** $b$ may point the same way as $a$, or the opposite way. Then the two span no
plane. For opposite vectors any half-turn of one plane that holds $a$ will do.
"""


# %% answer="aim"
def aim(a, b):
    """The smallest rotation, (n, n), that takes the direction of a to that of b. n >= 2."""
    ### BEGIN SOLUTION
    u, b = a / np.linalg.norm(a), b / np.linalg.norm(b)
    others = scipy.linalg.null_space(u[None])
    across = others.T @ b
    sine = np.linalg.norm(across)
    v = others @ across / sine if sine > 1e-12 else others[:, 0]
    within = np.outer(u, u) + np.outer(v, v)
    return np.eye(len(u)) + (u @ b - 1) * within + sine * (np.outer(v, u) - np.outer(u, v))
    ### END SOLUTION


# %% check="aim" points=9
def verify_aim(a, b):
    n = len(a)
    R = checking.rotation(checking.call(aim, a, b), n)
    a, b = a / np.linalg.norm(a), b / np.linalg.norm(b)
    assert checking.close(R @ a, b), "your rotation does not take the direction of a to that of b"
    assert checking.close(np.trace(R), n - 2 + 2 * a @ b), "your rotation turns more than one plane"


def check_aim(rng):
    for n in (2, 3, 6):
        verify_aim(*rng.normal(size=(2, n)))


checking.run(check_aim)
### BEGIN HIDDEN TESTS
checking.run(check_aim, seed=1109, repeats=5)
### END HIDDEN TESTS

# %% check="aim-hard" points=5
# Hidden: vectors that point the same way, or opposite ways.
### BEGIN HIDDEN TESTS


def check_aim_hard(rng):
    for n in (2, 3, 4):
        for a in (*np.eye(n), np.ones(n), rng.normal(size=n)):
            verify_aim(a, 2 * a)
            verify_aim(a, -3 * a)


checking.run(check_aim_hard, seed=1117)
### END HIDDEN TESTS

# %% [markdown]
r"""
## Task 2: How far apart are two poses? (12 marks)

The turn $R_1 R_0^\top$ rotates some perpendicular planes by angles $\theta_1, \dots, \theta_m$,
each between $0$ and $\pi$. Define

$$d(R_0, R_1) = \sqrt{\theta_1^2 + \dots + \theta_m^2}.$$

In two or three dimensions this is simply the angle of the turn. You need the angles but not the
planes, so the eigenvalues are enough. How many eigenvalues does each plane own?

**Hard cases.** Half-turns, equal poses, and turns as small as $10^{-9}$, whose distance should
still be right to 1%. Before you reach for `arccos`, look at what `np.cos(1e-9)` gives.
"""


# %% answer="pose_distance"
def pose_distance(R0, R1):
    """The distance d between two (n, n) rotations, as a number."""
    ### BEGIN SOLUTION
    angles = np.angle(np.linalg.eigvals(R1 @ R0.T))
    return np.sqrt(np.sum(angles**2) / 2)
    ### END SOLUTION


# %% check="pose_distance" points=8
def verify_pose_distance(rng, n, angles, tolerance=1e-6):
    R0 = checking.random_frame(rng, n)
    R1 = checking.turn(checking.random_frame(rng, n), angles) @ R0
    d = checking.array(checking.call(pose_distance, R0, R1), ())
    assert checking.close(d, np.linalg.norm(angles), tolerance), (
        f"your distance is wrong for a turn of {len(angles)} plane(s) in {n} dimensions"
    )


def check_pose_distance(rng):
    for n in (2, 3, 4, 7):
        verify_pose_distance(rng, n, rng.uniform(-3, 3, n // 2))


checking.run(check_pose_distance)
### BEGIN HIDDEN TESTS
checking.run(check_pose_distance, seed=1201, repeats=5)
### END HIDDEN TESTS

# %% check="pose_distance-hard" points=4
# Hidden: half-turns, equal poses and tiny turns.
### BEGIN HIDDEN TESTS


def check_pose_distance_hard(rng):
    for n, angles in [(3, [np.pi]), (4, [np.pi, np.pi]), (5, [np.pi, 0.7]), (4, [0.0])]:
        verify_pose_distance(rng, n, angles)
    verify_pose_distance(rng, 5, [1e-9, 2e-9], tolerance=2.2e-11)


checking.run(check_pose_distance_hard, seed=1213, repeats=3)
### END HIDDEN TESTS

# %% [markdown]
r"""
## Task 3: The angular velocity of a turn (22 marks)

An object that follows $R^x$ spins steadily: $\frac{d}{dx} R^x = A R^x$ for a constant matrix $A$,
its *angular velocity*. So $R^x = e^{xA}$. In the plane,

$$R = \begin{pmatrix} \cos\theta & -\sin\theta \\ \sin\theta & \cos\theta \end{pmatrix}
\quad\text{has}\quad A = \begin{pmatrix} 0 & -\theta \\ \theta & 0 \end{pmatrix}.$$

Find $A$ for any rotation. It must be real, satisfy $A^\top = -A$ and $e^A = R$, and turn no plane
by more than $\pi$. `scipy.linalg.schur` finds the planes; print its result for a few rotations
before you write anything.

**Hard cases.** A half-turn appears in the Schur form as two separate entries $-1$, which need not
be next to each other. It may go either way round. Several planes may share an angle. A
reflection has no such $A$: raise `ValueError`.
"""


# %% answer="angular_velocity"
def angular_velocity(R):
    """The real, antisymmetric (n, n) matrix A with expm(A) = R and no angle above pi."""
    ### BEGIN SOLUTION
    if np.linalg.det(R) < 0:
        raise ValueError("a reflection has no angular velocity")
    form, basis = scipy.linalg.schur(R)
    below = np.zeros_like(form)
    alone = np.ones(len(R), dtype=bool)
    for i in np.flatnonzero(np.diag(form, -1)):
        below[i + 1, i] = np.arctan2(form[i + 1, i], form[i, i])
        alone[i : i + 2] = False
    reversed_axes = np.flatnonzero(alone & (np.diag(form) < 0))
    below[reversed_axes[1::2], reversed_axes[::2]] = np.pi
    return basis @ (below - below.T) @ basis.T
    ### END SOLUTION


# %% check="angular_velocity" points=10
def verify_angular_velocity(R):
    A = checking.array(checking.call(angular_velocity, R), R.shape)
    assert checking.close(A.T, -A), "your result is not antisymmetric"
    assert checking.close(scipy.linalg.expm(A), R), "the exponential of your result is not R"
    assert np.linalg.norm(A, 2) < np.pi + 1e-6, "a plane goes the long way round"


def check_angular_velocity(rng):
    for n in (2, 3, 4, 7):
        frame = checking.random_frame(rng, n)
        verify_angular_velocity(checking.turn(frame, rng.uniform(-3, 3, n // 2)))


checking.run(check_angular_velocity)
### BEGIN HIDDEN TESTS
checking.run(check_angular_velocity, seed=1301, repeats=5)
### END HIDDEN TESTS

# %% check="angular_velocity-hard" points=12
# Hidden: half-turns, repeated angles, the identity and a reflection.
### BEGIN HIDDEN TESTS


def check_angular_velocity_hard(rng):
    for diagonal in ([1, 1, 1], [-1, -1], [-1, 1, -1], [-1, -1, 1, -1, 1, -1]):
        verify_angular_velocity(np.diag(diagonal).astype(float))
    for n, angles in [(3, [np.pi]), (4, [np.pi, 0.7]), (7, [np.pi, np.pi, 2]), (6, [1, 1, 1])]:
        verify_angular_velocity(checking.turn(checking.random_frame(rng, n), angles))
    try:
        checking.call(angular_velocity, checking.random_frame(rng, 4) * [1, 1, 1, -1])
    except ValueError:
        return
    raise AssertionError("a reflection should raise ValueError")


checking.run(check_angular_velocity_hard, seed=1319, repeats=3)
### END HIDDEN TESTS

# %% [markdown]
r"""
## Task 4: Play the key poses (16 marks)

The animator gives poses $R_0, R_1, \dots$ at increasing times $t_0, t_1, \dots$, not evenly
spaced. Between two neighbouring times the object should turn steadily, by the shortest route,
from one pose to the next. Return its pose at time $t$.

No step here is a half-turn, so `scipy.linalg.logm` is safe if Task 3 is not finished.

**Hard cases.** $t$ may be exactly a key time, the first and last included. Before the first key
time and after the last, continue the motion of the nearest step.
"""


# %% answer="pose_at"
def pose_at(times, poses, t):
    """The (n, n) pose at the number t, from times (m,) and poses (m, n, n), with m >= 2."""
    ### BEGIN SOLUTION
    i = np.clip(np.searchsorted(times, t) - 1, 0, len(times) - 2)
    x = (t - times[i]) / (times[i + 1] - times[i])
    velocity = scipy.linalg.logm(poses[i + 1] @ poses[i].T).real
    return scipy.linalg.expm(x * velocity) @ poses[i]
    ### END SOLUTION


# %% check="pose_at" points=10
def verify_pose_at(rng, n, steps, step, x):
    times = np.cumsum(rng.uniform(0.5, 3, steps + 1))
    turns = [(checking.random_frame(rng, n), rng.uniform(-2.8, 2.8, n // 2)) for _ in range(steps)]
    poses = [checking.random_frame(rng, n)]
    for frame, angles in turns:
        poses.append(checking.turn(frame, angles) @ poses[-1])
    t = (1 - x) * times[step] + x * times[step + 1]
    R = checking.rotation(checking.call(pose_at, times, np.array(poses), t), n)
    frame, angles = turns[step]
    assert checking.close(R, checking.turn(frame, x * angles) @ poses[step]), (
        f"your pose is a rotation, but not the one {x:.0%} of the way along step {step}"
    )


def check_pose_at(rng):
    for n, step in [(2, 0), (3, 1), (5, 2)]:
        verify_pose_at(rng, n, 3, step, rng.uniform(0.1, 0.9))


checking.run(check_pose_at)
### BEGIN HIDDEN TESTS
checking.run(check_pose_at, seed=1409, repeats=3)
### END HIDDEN TESTS

# %% check="pose_at-hard" points=6
# Hidden: the key times themselves, and times outside their range.
### BEGIN HIDDEN TESTS


def check_pose_at_hard(rng):
    for step, x in [(0, 0), (1, 0), (2, 1), (0, -0.8), (2, 1.3), (2, 4)]:
        verify_pose_at(rng, 4, 3, step, x)
    verify_pose_at(rng, 3, 1, 0, 2.5)


checking.run(check_pose_at_hard, seed=1423)
### END HIDDEN TESTS

# %% [markdown]
r"""
## Task 5: Average noisy poses (16 marks)

A tracker measures one pose several times, with weights $w_i \ge 0$ that say how far to trust each
reading. The average of the matrices is not a rotation. But an ordinary mean $\mu$ is also the point
where the steps to the data cancel, $\sum_i w_i (z_i - \mu) = 0$, and that idea carries over. The
*mean pose* $M$ is the rotation near the readings at which

$$\sum_i w_i \log(R_i M^\top) = 0,$$

where $\log$ is the angular velocity of Task 3 (or `scipy.linalg.logm`: there are no half-turns).

Find $M$ by iteration. Start at one of the readings. Work out the weighted *average* of the
logarithms, turn $M$ by that much, and repeat until the average has no entry above $10^{-8}$.
Limit the number of rounds, so that a slip cannot make the loop run for ever.

**Hard cases.** The weights need not sum to 1, and some may be 0. There may be only one reading.
The readings lie within 1 radian of their mean, but that may be a half-turn from the identity.
"""


# %% answer="mean_pose"
def mean_pose(poses, weights):
    """The (n, n) mean of poses (m, n, n) with weights (m,)."""
    ### BEGIN SOLUTION
    mean = poses[np.argmax(weights)]
    for _ in range(100):
        steps = [scipy.linalg.logm(pose @ mean.T).real for pose in poses]
        step = np.average(steps, axis=0, weights=weights)
        mean = scipy.linalg.expm(step) @ mean
        if np.abs(step).max() < 1e-8:
            break
    return mean
    ### END SOLUTION


# %% check="mean_pose" points=10
def verify_mean_pose(rng, centre, weights):
    n = len(centre)
    steps = rng.normal(size=(len(weights), n, n))
    steps -= steps.transpose(0, 2, 1)
    steps -= np.average(steps, axis=0, weights=weights)
    steps *= 0.9 / max(1, np.linalg.norm(steps, axis=(1, 2)).max())
    poses = scipy.linalg.expm(steps) @ centre
    M = checking.rotation(checking.call(mean_pose, poses, weights), n)
    assert checking.close(M, centre), "the steps from your mean to the readings do not cancel"


def check_mean_pose(rng):
    for n in (3, 4):
        verify_mean_pose(rng, checking.random_frame(rng, n), rng.dirichlet([3, 3, 3]))


checking.run(check_mean_pose)
### BEGIN HIDDEN TESTS
checking.run(check_mean_pose, seed=1511)
### END HIDDEN TESTS

# %% check="mean_pose-hard" points=6
# Hidden: large and zero weights, one reading, and readings on both sides of a half-turn.
### BEGIN HIDDEN TESTS


def check_mean_pose_hard(rng):
    verify_mean_pose(rng, checking.random_frame(rng, 3), np.array([0.0, 5, 2, 9]))
    verify_mean_pose(rng, checking.random_frame(rng, 4), np.array([2.0]))
    verify_mean_pose(rng, -np.eye(2), np.ones(3))


checking.run(check_mean_pose_hard, seed=1523)
### END HIDDEN TESTS

# %% [markdown]
r"""
## Experiment

This cell carries no marks, but question A needs its picture. It plays four key poses in four
dimensions with your `pose_at`, and measures the speed with your `pose_distance`. For comparison
it plays a tempting shortcut: take the angular velocity of each key pose, blend those matrices in
a straight line, and exponentiate.
"""

# %%
rng = np.random.default_rng(3)
key_times = np.array([0.0, 1.0, 3.0, 4.0])
key_poses = np.array([checking.random_frame(rng, 4) for _ in key_times])
key_velocities = np.array([angular_velocity(pose) for pose in key_poses])


def shortcut_at(t):
    shares = [np.interp(t, key_times, row) for row in np.eye(len(key_times))]
    return scipy.linalg.expm(np.tensordot(shares, key_velocities, axes=1))


clock, tick = np.linspace(0, 4, 81, retstep=True)
films = {
    "pose_at": [pose_at(key_times, key_poses, t) for t in clock],
    "shortcut": [shortcut_at(t) for t in clock],
}
for label, film in films.items():
    moves = np.array([pose_distance(*pair) for pair in zip(film, film[1:])])
    plt.stairs(moves / tick, clock, baseline=None, label=f"{label}: length {moves.sum():.2f}")
plt.xlabel("time")
plt.ylabel("speed (radians per unit of time)")
plt.ylim(bottom=0)
plt.legend()
plt.show()

# %% [markdown]
r"""
# Written questions

*These 20 marks are given by a person, apart from the 80 above. About 150 words each is enough.*

## Question A: Two films (10 marks)

1. Prove that the speed of `pose_at` is constant between two key times, and give its value.
2. Both films pass through every key pose. Why is the shortcut's route longer? Give a pair of
   rotations of the plane for which it is more than ten times as long.
3. A viewer sees `pose_at` jerk at the key times. Could you cure that just by moving the key times?
"""

# %% [markdown] written="A" points=10
r"""
### BEGIN SOLUTION
1. (4 marks) Write $h = t_{i+1} - t_i$ and let $A$ be the step's angular velocity. The turn from
   time $t$ to $t + \delta$ is $e^{(x + \delta/h)A} R_i R_i^\top e^{-xA} = e^{\delta A / h}$,
   whatever $x$ is. Its angles are $\delta\theta_j / h$, so the speed is $d(R_i, R_{i+1}) / h$.
2. (3 marks) The shortcut is straight only as seen from the identity. It is the shortest route if
   the two velocities commute and no angle of their difference exceeds $\pi$, but not in general.
   From $170°$ to $-170°$ it goes through $0°$, which is $340°$ instead of $20°$.
3. (3 marks) No. Times in proportion to the distances make the *speed* the same in every step, but
   the planes of rotation still change abruptly at a key pose, like the direction at a corner of a
   polygon. The route itself must bend, as a spline's does.
### END SOLUTION
"""

# %% [markdown]
r"""
## Question B: Is there always one mean? (10 marks)

1. Show that for two readings with weights $1 - x$ and $x$, the pose $(R_1 R_0^\top)^x R_0$
   satisfies the equation of Task 5.
2. Three rotations of the plane, by $0°$, $120°$ and $240°$, have equal weights. Find every $M$
   that satisfies the equation with no half-turn among the $R_i M^\top$. What will your
   `mean_pose` return, and what does that tell you about the promise in Task 5's hard cases?
"""

# %% [markdown] written="B" points=10
r"""
### BEGIN SOLUTION
1. (5 marks) With $R_1 R_0^\top = e^A$ and $M = e^{xA} R_0$, we have $R_0 M^\top = e^{-xA}$ and
   $R_1 M^\top = e^{(1-x)A}$. For $0 \le x \le 1$ no angle has grown, so the logarithms are $-xA$
   and $(1 - x)A$, and $(1 - x)(-xA) + x(1 - x)A = 0$.
2. (3 marks) If $M$ turns by $\varphi$, the three differences, each taken between $-180°$ and
   $180°$, must sum to zero. For $|\varphi| < 60°$ they sum to $-3\varphi$, so $\varphi = 0°$, and
   by symmetry $120°$ and $240°$ are the other solutions.
   (2 marks) The iteration never leaves the reading it starts from, so the answer depends on an
   arbitrary choice. The mean is unique only for readings that are close together.
### END SOLUTION
"""
