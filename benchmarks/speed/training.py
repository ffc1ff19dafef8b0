"""Training RBMs beside scikit-learn, and mixtures beside StepMix."""

import warnings
from functools import partial
from typing import Any

import numpy as np
from sklearn.neural_network import BernoulliRBM

import boltzbook as bb
from benchmarks.records import Array, Record
from benchmarks.speed.race import OURS, Bench, Entrant, race

BATCH, RATE = 100, 0.05


def pcd(bench: Bench, dtype: str) -> Record:
    """The same number of plain PCD-1 updates, each with 100 rows and 100 chains."""
    rows = bb.datasets.mnist("test").data[: bench.size(10_000, 200)].astype(dtype)
    n_hidden, epochs = bench.size(500, 5), bench.size(3, 1)
    updates = epochs * len(rows) // BATCH
    same = {"batch_size": BATCH, "learning_rate": RATE}
    ours = partial(bb.fit_rbm, rows, n_hidden, k=1, epochs=epochs, progress=False, rng=0)
    peer = BernoulliRBM(n_hidden, n_iter=epochs, random_state=0, **same)
    entrants = {
        OURS: Entrant(lambda: ours(batch_size=BATCH, learning_rate=RATE, centered=False)),
        "scikit-learn": Entrant(lambda: peer.fit(rows)),
    }
    if dtype == "float32":
        entrants["bare products"] = Entrant(lambda: _bare_products(rows, n_hidden, updates))
    return {
        "settings": {"rows": len(rows), "n_hidden": n_hidden, "updates": updates, **same},
        "race": race(entrants, bench.size(5, 1)),
    }


def _bare_products(rows: Array, n_hidden: int, updates: int) -> None:
    """Make the matrix products of PCD-1 and nothing else: down, up twice, and the gradient."""
    weights = np.ones((rows.shape[1], n_hidden), np.float32)
    visible, hidden = rows[: 2 * BATCH], np.ones((2 * BATCH, n_hidden), np.float32)
    for _ in range(updates):
        np.matmul(hidden[:BATCH], weights.T)
        np.matmul(visible[:BATCH], weights)
        np.matmul(visible[BATCH:], weights)
        np.matmul(visible.T, hidden)


def em(bench: Bench) -> Record:
    """The same number of EM iterations, each program from its own start."""
    from stepmix import StepMix

    rows = bb.datasets.mnist("test").data[: bench.size(10_000, 200)]
    n_components, iterations = bench.size(100, 3), bench.size(30, 2)
    ours = partial(bb.fit_mixture, rows, n_components, tolerance=0, progress=False, rng=0)
    peer = StepMix(
        n_components,
        measurement="binary",
        max_iter=iterations,
        abs_tol=0,
        rel_tol=0,
        progress_bar=0,
        random_state=0,
    )

    def fit_peer() -> Any:
        with warnings.catch_warnings(action="ignore"):  # that so few iterations do not converge
            return peer.fit(rows)

    entrants = {
        OURS: Entrant(lambda: ours(iterations=iterations), lambda fit: fit.log_prob(rows).mean()),
        "StepMix": Entrant(fit_peer, lambda fit: fit.score(rows)),
        "bare products": Entrant(lambda: _bare_em_products(rows, n_components, iterations)),
    }
    return {
        "settings": {"rows": len(rows), "n_components": n_components, "iterations": iterations},
        "race": race(entrants, bench.size(3, 1)),
    }


def _bare_em_products(rows: Array, n_components: int, iterations: int) -> None:
    """Make the matrix products of EM and nothing else: one to score, and one to count."""
    log_odds = np.ones((n_components, rows.shape[1]), np.float32)
    for _ in range(iterations):
        np.matmul(log_odds @ rows.T, rows)
