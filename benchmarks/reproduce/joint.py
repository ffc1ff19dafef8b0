"""Training a two-layer DBM from scratch, with both phases sampled. With no top units it is an RBM.

`fit_dbm` climbs the mean-field bound, which charges for every pair of linked units that are both
undecided, so its top layer falls nearly silent. This climbs the likelihood itself.
"""

from typing import NamedTuple

import numpy as np
from tqdm import trange

import boltzbook as bb
from benchmarks.records import Array, Record
from benchmarks.reproduce.whitening import Whitener
from boltzbook.core.numerics import bernoulli, logistic, logit

BATCH = 100  # rows, and persistent chains
WARM_UP = 500  # updates
BIAS_RATE = 0.2
QUIET_BIAS = -2.0
RUNAWAY = 30.0  # a weight


class Phase(NamedTuple):
    """Both ends of each matrix of weights. The upper end is a probability, which is less noisy."""

    visible: Array
    middle_probs: Array
    middle: Array
    top_probs: Array

    @property
    def layers(self) -> tuple[Array, Array, Array]:
        return self.visible, self.middle_probs, self.top_probs


class Layers(NamedTuple):
    """A DBM's arrays in single precision, which change during training."""

    lower: Array
    upper: Array
    biases: list[Array]

    def top_input(self, middle: Array) -> Array:
        return middle @ self.upper + self.biases[2]

    def from_below(self, visible: Array) -> Array:
        return visible @ self.lower + self.biases[1]

    def clamped(self, visible: Array, top: Array, sweeps: int, rng: np.random.Generator) -> Phase:
        """Redraw the two hidden layers in turn, starting from these values of the top."""
        from_below = self.from_below(visible)
        for to_come in reversed(range(sweeps)):
            middle_probs = logistic(from_below + top @ self.upper.T)
            middle = bernoulli(middle_probs, rng)
            top_probs = logistic(self.top_input(middle))
            top = bernoulli(top_probs, rng) if to_come else top
        return Phase(visible, middle_probs, middle, top_probs)

    def sweep(self, chains: Phase, rng: np.random.Generator) -> Phase:
        visible = bernoulli(logistic(chains.middle @ self.lower.T + self.biases[0]), rng)
        return self.clamped(visible, bernoulli(chains.top_probs, rng), 1, rng)


def learn(
    net: Layers,
    data: Phase,
    chains: Phase,
    whiteners: list[Whitener],
    pace: float,
    settings: Record,
) -> None:
    """Take one centred, whitened step (equations 8.11, 9.4 and 9.5)."""
    signs = np.repeat(np.array([1, -1], np.float32), len(data.visible)) / len(data.visible)
    both = Phase(*map(np.vstack, zip(data, chains, strict=True)))
    for biases, units in zip(net.biases, both.layers, strict=True):
        biases += pace * BIAS_RATE * (signs @ units)
    ends = (both.visible, both.middle_probs), (both.middle, both.top_probs)
    # A feature concerns few pixels, so the lower penalty is one that brings weights to zero.
    pulls = settings["l1"] * np.sign(net.lower), settings["upper_decay"] * net.upper
    for at, weights in enumerate((net.lower, net.upper)):
        (below, above), (s_i, s_j) = whiteners[at : at + 2], ends[at]
        step = (s_i - below.mean).T @ ((s_j - above.mean) * signs[:, np.newaxis])
        step -= pulls[at]
        below.shrink(step)
        above.shrink(step.T)
        step *= pace * settings["rates"][at]
        weights += step
        net.biases[at] -= step @ above.mean
        net.biases[at + 1] -= below.mean @ step


def train_jointly(rows: Array, settings: Record, rng: np.random.Generator) -> bb.DBM | bb.RBM:
    """Learn from bits, or from fresh bits if the rows are probabilities."""
    n_middle, n_top = settings["layer_sizes"]
    net = _start(rows.mean(axis=0), n_middle, n_top, rng)

    def positive_phase(batch: Array, top_means: Array) -> Phase:
        bits = bernoulli(rows[batch].astype(np.float32), rng)
        return net.clamped(bits, top_means, 2 if n_top else 1, rng)

    first = positive_phase(rng.choice(len(rows), 2000), logistic(np.full(n_top, QUIET_BIAS, "f4")))
    whiteners = [Whitener(layer, rng) for layer in first.layers]
    chains = Phase(*(layer[:BATCH] for layer in first))
    n_batches = -(-len(rows) // BATCH)
    for update in trange(settings["updates"], mininterval=30):
        if update % n_batches == 0:
            batches = np.resize(rng.permutation(len(rows)), (n_batches, BATCH))
            _check_divergence(net)
        data = positive_phase(batches[update % n_batches], whiteners[2].mean)
        for whitener, layer in zip(whiteners, data.layers, strict=True):
            whitener.follow(layer)
        for _ in range(settings["k"]):
            chains = net.sweep(chains, rng)
        falling = (1 - update / settings["updates"]) ** settings["rate_power"]
        learn(net, data, chains, whiteners, min(1, (update + 1) / WARM_UP) * falling, settings)
    _check_divergence(net)
    return bb.DBM(net[:2], net.biases) if n_top else bb.RBM(net.lower, net.biases[0], net.biases[1])


def _check_divergence(net: Layers) -> None:
    if not all((np.abs(weights) < RUNAWAY).all() for weights in (net.lower, net.upper)):
        raise ValueError(f"Training diverged: a weight passed {RUNAWAY:g}. Lower the rates.")


def _start(means: Array, n_middle: int, n_top: int, rng: np.random.Generator) -> Layers:
    """Return faint weights, with biases that keep the data's means and the hidden units quiet."""
    lower = rng.normal(0, 0.02, (len(means), n_middle))
    upper = rng.normal(0, 0.03, (n_middle, n_top))
    middle, top = (logistic(np.full(n, QUIET_BIAS)) for n in (n_middle, n_top))
    biases = (
        logit(means.clip(1e-3, 0.999)) - lower @ middle,
        QUIET_BIAS - means @ lower - upper @ top,
        QUIET_BIAS - middle @ upper,
    )
    return Layers(lower.astype("f4"), upper.astype("f4"), [b.astype("f4") for b in biases])
