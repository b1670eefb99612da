"""The maximum-entropy Nash mix of a table of matchups (Balduzzi et al., "Re-evaluating Evaluation", 2018)."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evenhand.sim.core.errors import EvenhandError
from evenhand.sim.core.text import Text

Floats = NDArray[np.float64]
_TINY = 1e-9


def nash_mix(edges: ArrayLike) -> Floats:
    """The most even mix of players that nobody beats. `edges[i, j]` is i's wins minus losses against j.

    Copies of a player count as one and share its weight, so that adding a copy changes no rating, even where many
    mixes are unbeaten.
    """
    table = np.asarray(edges, dtype=float)
    if table.ndim != 2 or len(table) != table.shape[1] or not np.allclose(table, -table.T):
        raise ValueError("the table of edges must be square, with edges[i, j] == -edges[j, i]")
    table = table / (np.abs(table).max() or 1.0)
    original = (np.abs(table[:, None] - table[None]).max(axis=2) < _TINY).argmax(axis=1)
    kept, group, sizes = np.unique(original, return_inverse=True, return_counts=True)
    mix: Floats = (_most_even(table[np.ix_(kept, kept)]) / sizes)[group]
    return mix


def _most_even(table: Floats) -> Floats:
    if (beats_all := (table + np.eye(len(table)) > _TINY).all(axis=1)).any():
        return beats_all.astype(float)
    from scipy.linalg import null_space
    from scipy.optimize import minimize

    mix = _widest_equilibrium(table)
    used = mix > -table @ mix
    start = mix[used] / mix[used].sum()
    # Every equilibrium ties with each player in use, so it lies along these directions from the first.
    directions = null_space(np.vstack([table[np.ix_(used, used)], np.ones(used.sum())]), rcond=_TINY)
    if directions.size:
        limits = np.vstack([np.eye(used.sum()), -table[np.ix_(~used, used)]])

        def negative_entropy(step: Floats) -> tuple[float, Floats]:
            weights = np.maximum(start + directions @ step, _TINY**2)
            return float(weights @ np.log(weights)), directions.T @ np.log(weights)

        unbeaten = {
            "type": "ineq",
            "fun": lambda step: limits @ (start + directions @ step),
            "jac": lambda step: limits @ directions,
        }
        origin, options = np.zeros(directions.shape[1]), {"ftol": 1e-15, "maxiter": 500}
        step = minimize(negative_entropy, origin, jac=True, method="SLSQP", constraints=unbeaten, options=options).x
        start = np.maximum(start + directions @ step, 0.0)
    mix = np.zeros(len(table))
    mix[used] = start / start.sum()
    return mix


def _widest_equilibrium(table: Floats) -> Floats:
    """An equilibrium that uses every player that any equilibrium uses, and beats all the others.

    Tucker's theorem says that one exists. This maximises the least of each player's weight plus its deficit.
    """
    from scipy.optimize import linprog

    size = len(table)
    solved = linprog(
        np.r_[np.zeros(size), -1.0],
        A_ub=np.block([[table, np.zeros((size, 1))], [table - np.eye(size), np.ones((size, 1))]]),
        b_ub=np.zeros(2 * size),
        A_eq=[np.r_[np.ones(size), 0.0]],
        b_eq=[1.0],
    )
    if not solved.success:
        raise EvenhandError(
            Text("The Nash mix could not be found ({why}). This is a fault in Evenhand.", why=solved.message)
        )
    mix: Floats = np.maximum(solved.x[:size], 0.0)
    return mix
