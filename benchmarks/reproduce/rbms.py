"""RBMs on binarized MNIST. Every setting here was chosen without the test split."""

import numpy as np

import boltzbook as bb
from benchmarks.records import Record
from benchmarks.reproduce.data import binarized_mnist, grey_mnist
from benchmarks.reproduce.run import Run, as_options
from benchmarks.reproduce.samples import draw_samples
from benchmarks.reproduce.scoring import forward_ais, mean_of, score_rbm

TRAIN = "binarized MNIST, training rows"
TRAIN_AND_VALID = "binarized MNIST, training and validation rows"
GREY = "MNIST's grey training images, with fresh bits drawn at every use"


def small_rbm(run: Run) -> Record:
    """An RBM with 20 hidden units, whose likelihood is exact."""
    train, test = binarized_mnist(run.data, "train"), binarized_mnist(run.data, "test")
    settings = {
        "n_hidden": run.size(20, 4),
        "k": 2,
        "epochs": run.size(40, 1),
        "peak_rate": 0.5,
        "weight_decay": 0.0,
    }
    rbm, record = run.train(
        lambda: bb.fit_rbm(train, **as_options(settings), rng=run.rng("fit")),
        {"training_data": TRAIN, "settings": settings},
    )
    return {**record, "test": mean_of(rbm.log_prob(test))}


def large_rbm(run: Run, fresh_bits: bool) -> Record:
    """An RBM with 500 hidden units. With fresh bits, it is `bb.datasets.mnist_rbm`."""
    train = grey_mnist(run.data) if fresh_bits else binarized_mnist(run.data, "train", "valid")
    test = binarized_mnist(run.data, "test")
    settings = {
        "n_hidden": run.size(500, 8),
        "method": "pcd",
        "k": 3,
        "epochs": run.size(75, 1),
        "batch_size": 100,
        "chains": 100,
        "peak_rate": 0.1,
        "weight_decay": 3e-5,
    }
    if not fresh_bits:
        # Fixed bits can be overfitted, so they get fewer epochs and more decay.
        settings |= {"k": 5, "epochs": run.size(55, 1), "weight_decay": 4e-4}
        settings |= {"peak_rate": 0.2, "rate_power": 2}
    rbm, record = run.train(
        lambda: rounded(bb.fit_rbm(train, **as_options(settings), rng=run.rng("fit"))),
        {"training_data": GREY if fresh_bits else TRAIN_AND_VALID, "settings": settings},
    )
    steps = 10_000 if fresh_bits else 40_000  # fresh bits have `longer_annealing` as well
    if fresh_bits:
        draw_samples(run, rbm)
    return {**record, **score_rbm(run, rbm, train, test, steps)}


def longer_annealing(run: Run) -> Record:
    """The model from `rbm-500` again, scored by pooling longer runs."""
    rbm, record = run.saved("rbm-500")
    train, test = grey_mnist(run.data), binarized_mnist(run.data, "test")
    return {**record, **score_rbm(run, rbm, train, test, steps=20_000, runs=10)}


def contrastive_divergence(run: Run, k: int) -> Record:
    """A large RBM from a short run of CD-k, the same for every k."""
    train, test = binarized_mnist(run.data, "train"), binarized_mnist(run.data, "test")
    settings = {
        "n_hidden": run.size(500, 8),
        "method": "cd",
        "k": k,
        "epochs": run.size(2, 1),
        "peak_rate": 0.3,
        "weight_decay": 1e-4,
    }
    rbm, record = run.train(
        lambda: bb.fit_rbm(train, **as_options(settings), rng=run.rng("fit")),
        {"training_data": TRAIN, "settings": settings},
    )
    log_z, ais = forward_ais(run, rbm, train, steps=3000)
    return {**record, "ais": ais, "test": mean_of(rbm.log_prob(test, log_z=log_z))}


def rounded(rbm: bb.RBM) -> bb.RBM:
    """Round to half precision, which `bb.save` stores in a quarter of the space."""
    arrays = rbm.weights, rbm.visible_biases, rbm.hidden_biases
    weights, a, b = (array.astype(np.float16) for array in arrays)
    return bb.RBM(weights, a, b, rbm.units)
