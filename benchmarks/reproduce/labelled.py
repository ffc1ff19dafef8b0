"""Deep belief networks with labels, which read digits and dream them on request.

The last sixth of the training images chose the settings. The shipped network never learns from
those, and the large one does in its final run.
"""

import json
from collections.abc import Callable
from functools import reduce

import numpy as np
from scipy.special import logit

import boltzbook as bb
from benchmarks.records import Array, MissingInputError, Record, write_json
from benchmarks.reproduce.data import grey_mnist
from benchmarks.reproduce.drills import drill
from benchmarks.reproduce.rbms import rounded
from benchmarks.reproduce.run import Run, as_options, timed
from benchmarks.reproduce.scoring import mean_of
from benchmarks.reproduce.up_down import ONE_HOT, Network, up_down
from boltzbook.core.numerics import bernoulli

QUIET_BIAS = -4.0  # sparse codes are easier to read
JUDGE_COMPONENTS = 40
SWEEPS = 300

GREEDY = {"method": "cd", "optimizer": "rmsprop", "weight_decay": 1e-4}
UP_DOWN = {"bias_rate": 0.05, "label_boost": 8, "reading_weight": 3, "weight_decay": 1e-4}


def shipped_dbn(run: Run) -> Record:
    """The network of `bb.datasets.mnist_dbn`, which is small enough for a page."""
    layers = [_greedy(run, 256, epochs=12, rate=0.006), _greedy(run, 784, epochs=4, rate=0.01)]
    joint = {"updates": run.size(26_000, 3), "k": 2, "delta_rate": 0.1, "top_rate": 0.003}
    return _labelled(run, 5 / 6, {"layers": layers, "up_down": UP_DOWN | joint})


def large_dbn(run: Run) -> Record:
    """A network of the 2006 paper's size, whose recognition weights are drilled in reading."""
    layers = [_greedy(run, n, epochs, 0.005) for n, epochs in [(500, 10), (500, 5), (2000, 1)]]
    damage = {"dropout": 0.18, "noise": 0.3}
    drills = damage | {"updates": run.size(90_000, 3), "rate": 15, "weight_decay": 4e-6}
    joint = {"updates": run.size(10_000, 3), "k": 1, "delta_rate": 0.3, "top_rate": 0.002}
    joint |= damage | {"reading_weight": 20}
    return _labelled(run, 1, {"layers": layers, "drills": drills, "up_down": UP_DOWN | joint})


def _greedy(run: Run, n_hidden: int, epochs: int, rate: float) -> Record:
    sizes = {"n_hidden": run.size(n_hidden, 4), "epochs": run.size(epochs, 1)}
    return GREEDY | sizes | {"peak_rate": rate}


def _labelled(run: Run, fraction: float, settings: Record) -> Record:
    """Train on the first fraction of the images, and test the network as a reader and a dreamer."""
    grey, test = grey_mnist(run.data), bb.datasets.mnist("test")
    all_labels, n_fit = np.asarray(bb.datasets.mnist("train").labels), round(fraction * len(grey))
    images, labels = grey[:n_fit], all_labels[:n_fit]
    network, record = _saved(run) if run.rescore else _train(run, images, labels, settings)
    if n_fit < len(grey):
        misread = read(network, grey[n_fit:]) != all_labels[n_fit : len(grey)]
        record = {**record, "validation_error": mean_of(misread)}

    judge, grey_test = _nearest_neighbour(images, labels), grey_mnist(run.data, "t10k")
    truth, asked = np.asarray(test.labels)[: len(grey_test)], np.arange(run.size(1000, 10)) % 10
    forms = {"grey": grey_test, "bits": test.data[: len(truth)]}
    dreams = dream(network, asked, run.size(SWEEPS, 2), run.rng("dreams"))
    return {
        **record,
        "test_error": {form: mean_of(read(network, x) != truth) for form, x in forms.items()},
        "judge": f"the nearest training image, in {JUDGE_COMPONENTS} principal components",
        "judge_test_error": {form: mean_of(judge(x) != truth) for form, x in forms.items()},
        "dreams_as_asked": {**mean_of(judge(dreams) == asked), "sweeps_from_noise": SWEEPS},
    }


def shipped() -> Network:
    """Return `bb.datasets.mnist_dbn` as a `Network`."""
    up, down, top = bb.datasets.mnist_dbn()
    return Network([up], [down], top)


def read(network: Network, images: Array) -> Array:
    """Return the label of lowest free energy, after one upward pass of probabilities."""
    ups, _, top = network
    codes = _codes(ups, images)
    energies = [top.free_energy(np.c_[codes, np.tile(row, (len(codes), 1))]) for row in ONE_HOT]
    return np.asarray(np.argmin(energies, axis=0))


def dream(network: Network, labels: Array, sweeps: int, rng: np.random.Generator) -> Array:
    """Return each pixel's probability of ink, after chains with these labels start from noise."""
    _, downs, top = network
    n, width = len(labels), downs[-1].n_hidden
    start = np.c_[rng.integers(2, size=(n, width)), ONE_HOT[labels], np.zeros((n, top.n_hidden))]
    start[:, top.n_visible :] = top.hidden_probs(start[:, : top.n_visible]) > 0.5
    clamped = np.isin(np.arange(top.n_units), width + np.arange(10))
    states = bb.gibbs(top, start, sweeps, order="sequential", clamped=clamped, rng=rng)
    bits = states[:, :width]
    for down in downs[:0:-1]:
        bits = bernoulli(down.visible_probs(bits), rng)
    return downs[0].visible_probs(bits)


def _codes(ups: list[bb.RBM], images: Array) -> Array:
    return reduce(lambda below, up: up.hidden_probs(below), ups, images)


def _train(run: Run, images: Array, labels: Array, settings: Record) -> tuple[Network, Record]:
    rng, (*lower, upper) = run.rng("fit"), settings["layers"]

    def fit() -> Network:
        stack, rows = [], images
        for layer in lower:
            weights = rng.normal(0, 0.01, (rows.shape[1], layer["n_hidden"]))
            biases = (
                logit(rows.mean(axis=0).clip(1e-3, 0.999)),
                np.full(layer["n_hidden"], QUIET_BIAS),
            )
            stack.append(
                bb.fit_rbm(rows, init=bb.RBM(weights, *biases), **as_options(layer), rng=rng)
            )
            rows = stack[-1].hidden_probs(rows).astype(np.float32)
        ups = stack
        if "drills" in settings:
            ups = drill(stack, images, labels, settings["drills"], rng)
            rows = _codes(ups, images).astype(np.float32)
        units = bb.Binary(rows.shape[1]), bb.Softmax(10)
        top = bb.fit_rbm(np.c_[rows, ONE_HOT[labels]], units=units, **as_options(upper), rng=rng)
        start = Network(ups, stack, top)
        ups, downs, top = up_down(start, images, labels, settings["up_down"], rng)
        return Network([*map(rounded, ups)], [*map(rounded, downs)], rounded(top))

    network, seconds = timed(fit)
    record = {
        "training_data": f"MNIST's first {len(images):,} grey training images, and their labels",
        "settings": settings,
        "seed": run.seed,
        "training_time": seconds,
    }
    run.models.mkdir(parents=True, exist_ok=True)
    for number, rbm in enumerate([*network.ups, *network.downs, network.top]):
        bb.save(rbm, run.models / f"{run.row}-{number}.npz")
    write_json(run.models / f"{run.row}.json", record)
    return network, record


def _saved(run: Run) -> tuple[Network, Record]:
    path = run.models / f"{run.row}.json"
    if not path.exists():
        raise MissingInputError(f"{run.models} has no model from {run.row}. Run that row first.")
    record = json.loads(path.read_text(encoding="utf-8"))
    n = len(record["settings"]["layers"]) - 1
    rbms = [bb.load(run.models / f"{run.row}-{number}.npz") for number in range(2 * n + 1)]
    return Network(rbms[:n], rbms[n:-1], rbms[-1]), record


def _nearest_neighbour(images: Array, labels: Array) -> Callable[[Array], Array]:
    """Return a classifier that shares nothing with the network but its training images."""
    centred = images - images.mean(axis=0)
    axes = np.linalg.eigh(centred.T @ centred)[1][:, -JUDGE_COMPONENTS:]
    known = images @ axes
    lengths = (known**2).sum(axis=1)

    def judge(rows: Array) -> Array:
        blocks = np.array_split((rows @ axes).astype(np.float32), len(rows) // 500 + 1)
        return labels[np.concatenate([(lengths - 2 * x @ known.T).argmin(axis=1) for x in blocks])]

    return judge
