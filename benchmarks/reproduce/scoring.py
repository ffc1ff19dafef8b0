"""Test scores with their uncertainties."""

import numpy as np

import boltzbook as bb
from benchmarks.records import Array, Record
from benchmarks.reproduce.run import Run
from boltzbook.evaluation.ais import summarize

CHAINS = 100
SCHEDULE = "1 - (1 - done) ** 3"


def lingering(done: float) -> float:
    """Spend half the steps on the last eighth of beta, where the chains choose their digits."""
    return 1 - (1 - done) ** 3


def mean_of(values: Array) -> Record:
    """Return the mean over rows and its standard error."""
    return {
        "mean": float(values.mean()),
        "standard_error": float(values.std(ddof=1) / np.sqrt(len(values))),
        "rows": len(values),
    }


def forward_ais(
    run: Run, model: bb.RBM | bb.BoltzmannMachine, train: Array, steps: int, runs: int = 1
) -> tuple[float, Record]:
    """Return an estimate of log Z from the pooled chains of independent runs, and its record."""
    chains, steps, rng = run.size(CHAINS, 4), run.size(steps, 5), run.rng("ais")
    each = [
        bb.ais(model, data=train, chains=chains, steps=steps, schedule=lingering, rng=rng)
        for _ in range(runs)
    ]
    estimate = summarize(np.concatenate([one.log_weights for one in each]))
    return estimate.value, {
        "log_z": estimate.value,
        "low": estimate.low,
        "high": estimate.high,
        "effective_chains": estimate.effective_chains,
        "chains": runs * chains,
        "steps": steps,
        "schedule": SCHEDULE,
        "each_run": [one.value for one in each],
    }


def reverse_gap(
    run: Run, rbm: bb.RBM, log_z: float, train: Array, test: Array, steps: int
) -> Record:
    """Return how far reverse AIS falls below forward AIS on the same random test rows.

    Rows differ by tens of nats, but the two estimates share the row's free energy, so their
    difference is steady and a few rows measure it well.
    """
    rng = run.rng("reverse")
    rows = rng.choice(test, size=run.size(CHAINS // 2, 3), replace=False)
    chains, steps = 2, run.size(steps, 5)
    cautious = bb.reverse_ais(
        rbm, rows, start_data=train, chains=chains, steps=steps, schedule=lingering, rng=rng
    )
    gaps = rbm.log_prob(rows, log_z=log_z) - cautious
    return {**mean_of(gaps), "chains_a_row": chains, "steps": steps}


def score_rbm(
    run: Run, rbm: bb.RBM, train: Array, test: Array, steps: int, runs: int = 1
) -> Record:
    """Return a large RBM's test score, with its log Z from AIS and the reverse check on that."""
    log_z, ais = forward_ais(run, rbm, train, steps, runs)
    return {
        "ais": ais,
        "test": mean_of(rbm.log_prob(test, log_z=log_z)),
        "reverse_gap": reverse_gap(run, rbm, log_z, train, test, steps),
    }
