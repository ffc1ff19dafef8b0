"""Drilling a stack's recognition weights in reading, by backpropagation with noise and dropout.

A linear reader on top of the code says what is wrong, and is thrown away afterwards.
"""

import numpy as np

import boltzbook as bb
from benchmarks.records import Array, Record
from benchmarks.reproduce.up_down import ONE_HOT, WARM_UP, Directed, dropout_mask, with_noise
from boltzbook.core.numerics import softmax
from boltzbook.learning.centring import OFFSET_SPEED

BATCH = 100
READER_SHARE, BIAS_SHARE = 0.03, 0.3  # of the rate


def backpropagate(
    links: list[Directed], images: Array, labels: Array, masks: list[Array]
) -> list[tuple[Array, Array]]:
    """Return what each link was given, and the slope of log p(label) in the inputs that it made.

    Each link's mask multiplies what it is given. The last link is the reader.
    """
    layers = [images]
    for link, mask in zip(links[:-1], masks[:-1], strict=True):
        layers.append(link.probs(layers[-1] * mask))
    given = [layer * mask for layer, mask in zip(layers, masks, strict=True)]
    slopes = [ONE_HOT[labels] - softmax(given[-1] @ links[-1].weights + links[-1].biases)]
    for at in range(len(links) - 1, 0, -1):
        slopes.insert(0, (slopes[0] @ links[at].weights.T) * given[at] * (1 - layers[at]))
    return list(zip(given, slopes, strict=True))


def drill(
    stack: list[bb.RBM], images: Array, labels: Array, settings: Record, rng: np.random.Generator
) -> list[bb.RBM]:
    """Return new recognition weights for each RBM of the stack."""
    ups = [Directed(rbm.weights, rbm.hidden_biases) for rbm in stack]
    links = [*ups, Directed(np.zeros((stack[-1].n_hidden, 10)), np.zeros(10))]
    offsets = [np.zeros(len(link.weights), np.float32) for link in links]
    shares = [1] * len(ups) + [READER_SHARE]
    for update in range(settings["updates"]):
        pace = min(1, (update + 1) / WARM_UP) * (1 - update / settings["updates"])
        batch = rng.integers(len(images), size=BATCH)
        masks = [dropout_mask((BATCH, len(o)), settings["dropout"], rng) for o in offsets]
        shown = with_noise(images[batch], settings["noise"], rng)
        results, rate = backpropagate(links, shown, labels[batch], masks), pace * settings["rate"]
        for link, offset, share, (given, slope) in zip(
            links, offsets, shares, results, strict=True
        ):
            offset += OFFSET_SPEED * (given.mean(axis=0) - offset)
            centred, step = given - offset, slope * (share * rate / BATCH)
            link.weights *= 1 - rate * settings["weight_decay"]
            link.weights += centred.T @ step
            link.biases += (BIAS_SHARE - centred @ offset) @ step
    return [bb.RBM(up.weights, np.zeros(len(up.weights)), up.biases) for up in ups]
