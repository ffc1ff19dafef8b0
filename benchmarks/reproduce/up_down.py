"""Fine-tuning a deep belief network with labels, by the up-down algorithm of chapter 13.

The top RBM learns what it will be asked: the code given the label, and the label given the code.
So it has two negative phases, each with one of the two clamped.
"""

from functools import reduce
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

import boltzbook as bb
from benchmarks.records import Array, Record
from boltzbook.core.numerics import bernoulli, categorical, logistic, softmax
from boltzbook.learning.optimizers import rmsprop

LABELS = np.arange(100) % 10  # of the rows in every batch, and of the persistent chains
ONE_HOT = np.eye(10, dtype=np.float32)
WARM_UP = 100  # updates
SURELY_ON = 45.0  # a total input


class Network(NamedTuple):
    """The recognition weights and the generative weights, bottom first, and the top RBM."""

    ups: list[bb.RBM]
    downs: list[bb.RBM]
    top: bb.RBM


class Directed:
    """One way between two layers, which learns by the delta rule (equations 13.8 and 13.9)."""

    def __init__(self, weights: Array, biases: Array) -> None:
        self.weights, self.biases = _working_copy(weights), _working_copy(biases)

    def probs(self, given: Array) -> Array:
        return logistic(given @ self.weights + self.biases)

    def learn(self, given: Array, wanted: Array, rate: float) -> None:
        errors = (wanted - self.probs(given)) * (rate / len(given))
        self.weights += given.T @ errors
        self.biases += errors.sum(axis=0)


class Top:
    """The RBM whose visible units are a code and then a label."""

    def __init__(self, rbm: bb.RBM, settings: Record) -> None:
        arrays = rbm.weights, rbm.visible_biases, rbm.hidden_biases
        self.weights, self.a, self.b = (_working_copy(array) for array in arrays)
        self.code_weights, self.label_weights = self.weights[:-10], self.weights[-10:]
        self.settings = settings
        self.mean_square: Any = None

    def probs(self, codes: Array, labels: Array) -> Array:
        return logistic(codes @ self.code_weights + self.b + self.label_weights[labels])

    def dream(self, top_probs: Array, rng: np.random.Generator) -> tuple[Array, Array]:
        """Move the chains on with their labels clamped. Return their codes and top layers."""
        for _ in range(self.settings["k"]):
            inputs = bernoulli(top_probs, rng) @ self.code_weights.T + self.a[:-10]
            codes = bernoulli(logistic(inputs), rng)
            top_probs = self.probs(codes, LABELS)
        return codes, top_probs

    def guess(self, codes: Array, rng: np.random.Generator) -> Array:
        """Draw a label for each code, exactly (equation 13.3)."""
        # A unit that is surely on adds its input to every label alike, so the cap changes nothing.
        inputs = np.minimum(codes @ self.code_weights + self.b, SURELY_ON)
        with np.errstate(over="raise"):
            odds = np.exp(inputs)[:, None] * np.exp(self.label_weights)
        odds += 1
        return categorical(softmax(np.log(odds, out=odds).sum(axis=2) + self.a[-10:]), rng)

    def learn(self, codes: Array, dreamt: Array, shown: Array, guesses: Array, pace: float) -> None:
        """Favour the codes over the dreams, and the shown codes' labels over the wrong guesses."""
        settings, wrong = self.settings, guesses != LABELS
        all_codes = np.vstack([codes, dreamt, shown[wrong], shown[wrong]])
        labels = np.r_[LABELS, LABELS, LABELS[wrong], guesses[wrong]]
        ones, blame = np.ones(len(codes)), np.full(wrong.sum(), settings["reading_weight"])
        counts = np.r_[ones, -ones, blame, -blame] / len(codes)

        below, above = np.hstack([all_codes, ONE_HOT[labels]]), self.probs(all_codes, labels)
        below_mean, above_mean = below[: len(codes)].mean(axis=0), above[: len(codes)].mean(axis=0)
        below, above, counts = below - below_mean, above - above_mean, counts.astype(np.float32)
        gradient = (below.T * counts) @ above - settings["weight_decay"] * self.weights
        step, self.mean_square = rmsprop(gradient, pace * settings["top_rate"], self.mean_square)
        # One label must be heard above the whole code.
        step[-10:] *= settings["label_boost"]
        self.weights += step
        self.a += pace * settings["bias_rate"] * (counts @ below) - step @ above_mean
        self.b += pace * settings["bias_rate"] * (counts @ above) - below_mean @ step


def up_down(
    start: Network, images: Array, labels: Array, settings: Record, rng: np.random.Generator
) -> Network:
    """Train the whole network.

    A "dropout" among the settings means that the recognition weights have been drilled. Sleep
    would undo that, so they are held still, and the top learns to read through the same damage.
    """
    ups = [Directed(rbm.weights, rbm.hidden_biases) for rbm in start.ups]
    downs = [Directed(rbm.weights.T, rbm.visible_biases) for rbm in start.downs]
    top, drilled = Top(start.top, settings), "dropout" in settings
    by_label = [np.flatnonzero(labels == label) for label in range(10)]

    def batch() -> Array:
        picks = np.column_stack([rng.choice(rows, len(LABELS) // 10) for rows in by_label])
        return images[picks.ravel()]

    first = bernoulli(batch(), rng)
    chains = top.probs(reduce(lambda below, up: up.probs(below), ups, first), LABELS)
    for update in range(settings["updates"]):
        pace = min(1, (update + 1) / WARM_UP) * (1 - update / settings["updates"])
        awake = _draw_through(ups, bernoulli(batch(), rng), rng)
        # Two chains trade labels, so that getting stuck under a new label is unlearned.
        pair = rng.choice(len(chains), 2, replace=False)
        chains[pair] = chains[pair[::-1]]
        dreamt, chains = top.dream(chains, rng)

        shown = _damaged_code(ups, batch(), settings, rng) if drilled else awake[-1]
        top.learn(awake[-1], dreamt, shown, top.guess(shown, rng), pace)
        for down, (below, above) in zip(downs, pairwise(awake), strict=True):
            down.learn(above, below, pace * settings["delta_rate"])
        if not drilled:
            asleep = _draw_through(downs[::-1], dreamt, rng)[::-1]
            for up, (below, above) in zip(ups, pairwise(asleep), strict=True):
                up.learn(below, above, pace * settings["delta_rate"])

    pairs = list(zip(ups, downs, strict=True))
    return Network(
        [bb.RBM(up.weights, np.zeros_like(down.biases), up.biases) for up, down in pairs],
        [bb.RBM(down.weights.T, down.biases, np.zeros_like(up.biases)) for up, down in pairs],
        bb.RBM(top.weights, top.a, top.b, start.top.units),
    )


def _draw_through(links: list[Directed], first: Array, rng: np.random.Generator) -> list[Array]:
    layers = [first]
    for link in links:
        layers.append(bernoulli(link.probs(layers[-1]), rng))
    return layers


def dropout_mask(shape: tuple[int, ...], dropout: float, rng: np.random.Generator) -> Array:
    """Return zeros for a random fraction of the units, and for the rest a gain that makes up."""
    return (rng.random(shape, np.float32) >= dropout) / np.float32(1 - dropout)


def with_noise(images: Array, spread: float, rng: np.random.Generator) -> Array:
    """Add uniform noise of this standard deviation to every pixel."""
    return images + (rng.random(images.shape, np.float32) - 0.5) * (spread * 12**0.5)


def _damaged_code(
    links: list[Directed], images: Array, settings: Record, rng: np.random.Generator
) -> Array:
    layer, dropout = with_noise(images, settings["noise"], rng), settings["dropout"]
    for link in links:
        layer = link.probs(layer * dropout_mask(layer.shape, dropout, rng))
    return layer * dropout_mask(layer.shape, dropout, rng)


def _working_copy(array: Array) -> Array:
    return np.array(array, np.float32, order="C")
