"""The models that `joint.py` trains. Every setting here was chosen without the test split."""

from typing import Any

import numpy as np

import boltzbook as bb
from benchmarks.records import Array, Record
from benchmarks.reproduce.data import binarized_mnist, grey_mnist
from benchmarks.reproduce.joint import train_jointly
from benchmarks.reproduce.rbms import GREY, TRAIN_AND_VALID
from benchmarks.reproduce.run import Run
from benchmarks.reproduce.scoring import mean_of, score_rbm
from benchmarks.reproduce.stacks import score_stack
from boltzbook.core.numerics import bernoulli, logistic, logsumexp, softplus
from boltzbook.core.rows import map_rows

STEPS, RUNS = 20_000, 2  # of AIS
SAMPLES = 100  # of the middle layer, for each digit


def sampled_dbm(run: Run) -> Record:
    """A DBM on fresh bits, scored by a sampled bound and by the mean-field one."""
    grey, test = grey_mnist(run.data), binarized_mnist(run.data, "test")
    dbm, record = _train(run, grey, GREY, _for_fresh_bits(run, n_top=run.size(1000, 6)))
    scores = score_stack(run, dbm, grey, test, STEPS, STEPS, RUNS)
    log_weights = sampled_log_weight(dbm, test, run.size(SAMPLES, 2), run.rng("middle"))
    return {
        **record,
        **scores,
        "mean_field_bound": scores["test"],
        "test": {**mean_of(log_weights - scores["ais"]["log_z"]), "samples": SAMPLES},
    }


def sampled_control(run: Run) -> Record:
    """That DBM's control: the same code and settings, with no top units."""
    return _one_layer(run, grey_mnist(run.data), GREY, _for_fresh_bits(run, n_top=0))


def sparse_rbm(run: Run) -> Record:
    """An RBM on the fixed bits, which are easier to overfit and so need a heavier penalty."""
    changes = {"updates": run.size(60_000, 3), "rates": [2, 0], "rate_power": 2, "l1": 2e-4}
    train = binarized_mnist(run.data, "train", "valid")
    return _one_layer(run, train, TRAIN_AND_VALID, _for_fresh_bits(run, n_top=0) | changes)


def sampled_log_weight(dbm: bb.DBM, rows: Array, samples: int, rng: np.random.Generator) -> Array:
    """Estimate log p*(v) by importance sampling of the middle layer (equation 10.2).

    The top layer is summed out, and the proposal is the mean field. The estimate of p*(v) has no
    bias, so on average its logarithm is a lower bound, which more samples tighten.
    """
    (lower, upper), (a, b, c) = dbm.weights, dbm.biases

    def estimate(v: Array) -> Array:
        inputs, from_above = v @ lower + b, dbm.mean_field(v, iterations=10)[1] @ upper.T
        q = logistic(inputs + from_above)
        draws = (bernoulli(q, rng) for _ in range(samples))
        ratios = [softplus(h @ upper + c).sum(axis=1) - np.vecdot(h, from_above) for h in draws]
        shared = v @ a + softplus(inputs + from_above).sum(axis=1)
        return shared + logsumexp(np.transpose(ratios)) - np.log(samples)

    return map_rows(estimate, rows, dbm.n_units)


def _for_fresh_bits(run: Run, n_top: int) -> Record:
    return {
        "layer_sizes": [run.size(500, 8), n_top],
        "updates": run.size(54_000, 3),
        "k": 3,
        "rates": [1.1, 1.5],
        "rate_power": 1.5,
        "l1": 1e-4,
        "upper_decay": 2e-4,
    }


def _train(run: Run, rows: Array, name: str, settings: Record) -> tuple[Any, Record]:
    record = {"training_data": name, "settings": settings}
    return run.train(lambda: train_jointly(rows, settings, run.rng("fit")), record)


def _one_layer(run: Run, train: Array, name: str, settings: Record) -> Record:
    rbm, record = _train(run, train, name, settings)
    test = binarized_mnist(run.data, "test")
    return {**record, **score_rbm(run, rbm, train, test, STEPS, RUNS)}
