"""The shipped network with labels, and the training that made it."""

import numpy as np
import pytest
from scipy.special import expit, softmax

import boltzbook as bb
from benchmarks.page import PAGE
from benchmarks.records import read_results
from benchmarks.reproduce import labelled
from benchmarks.reproduce.data import grey_mnist
from benchmarks.reproduce.drills import backpropagate, drill
from benchmarks.reproduce.run import RESULTS
from benchmarks.reproduce.up_down import Directed, Network, Top, dropout_mask, up_down

RECORD = read_results(RESULTS)["dbn-labels"]
NETWORK = labelled.shipped()
TEST = bb.datasets.mnist("test")


def error(network, images):
    return (labelled.read(network, images) != TEST.labels[: len(images)]).mean()


def test_its_parts_fit_together():
    (up,), (down,), top = NETWORK
    assert up.weights.shape == down.weights.shape == (784, 256)
    assert top.units == (bb.Binary(256), bb.Softmax(10))
    assert up.weights.tolist() != down.weights.tolist()


def test_it_is_the_one_that_was_scored(reference_data):
    grey = grey_mnist(reference_data, "t10k")
    assert error(NETWORK, grey) == pytest.approx(RECORD["test_error"]["grey"]["mean"], abs=1e-4)


def test_the_pages_quote_its_record():
    errors = [RECORD[name]["grey"]["mean"] for name in ("test_error", "judge_test_error")]
    for page in PAGE, PAGE.with_name("13_dreaming_digits.ipynb"):
        assert all(f"{value:.2%}" in page.read_text(encoding="utf-8") for value in errors)
    assert f"{RECORD['dreams_as_asked']['mean']:.1%}" in PAGE.read_text(encoding="utf-8")


def small_top(rng, scale):
    arrays = (scale * rng.normal(size=shape) for shape in [(18, 16), 18, 16])
    return bb.RBM(*arrays, [bb.Binary(8), bb.Softmax(10)])


@pytest.mark.parametrize("push", [0, 200])
def test_training_guesses_labels_by_their_free_energies(push):
    rng = np.random.default_rng(0)
    (weights, a, b, layer), code = small_top(rng, 0.4).raw, np.arange(8) % 2
    top = bb.RBM(weights, a, b + push * (np.arange(16) < 3), layer.units)
    guesses = Top(top, {}).guess(np.tile(code, (20_000, 1)), rng)
    exact = softmax(-top.free_energy(np.c_[np.tile(code, (10, 1)), np.eye(10)]))
    np.testing.assert_allclose(np.bincount(guesses, minlength=10) / 20_000, exact, atol=0.015)


def test_backpropagation_gives_the_gradient_of_the_labels_log_probability():
    rng = np.random.default_rng(0)
    weights = [rng.normal(size=shape) for shape in [(5, 6), (6, 8), (8, 10)]]
    images, labels = rng.random((20, 5)), rng.integers(10, size=20)
    masks = [dropout_mask((20, len(w)), 0.3, rng) for w in weights]

    def log_prob(first, second, reader):
        codes = expit((expit((images * masks[0]) @ first) * masks[1]) @ second)
        return np.log(softmax((codes * masks[2]) @ reader, axis=1)[np.arange(20), labels]).sum()

    links = [Directed(w, np.zeros(w.shape[1])) for w in weights]
    for at, (given, slopes) in enumerate(backpropagate(links, images, labels, masks)):
        way, moved = rng.normal(size=weights[at].shape), list(weights)
        moved[at] = weights[at] + 1e-7 * way
        slope = (log_prob(*moved) - log_prob(*weights)) / 1e-7
        assert (given.T @ slopes * way).sum() == pytest.approx(slope, rel=1e-3, abs=1e-4)


def test_dropout_keeps_each_units_mean():
    mask = dropout_mask((100_000,), 0.3, np.random.default_rng(0))
    assert (mask == 0).mean() == pytest.approx(0.3, abs=0.01)
    assert mask.mean() == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("drilled", [False, True])
def test_up_down_learns_to_read_and_to_dream_ten_patterns(drilled):
    rng, labels = np.random.default_rng(0), np.arange(10)
    patterns = np.repeat(np.eye(10, dtype=np.float32), 3, axis=1)
    ups = downs = [bb.RBM(rng.normal(size=(30, 8)), np.full(30, -2), np.zeros(8))]
    settings = RECORD["settings"]["up_down"] | {"updates": 1500, "delta_rate": 2, "top_rate": 0.02}
    if drilled:
        settings |= {"dropout": 0.1, "noise": 0.1}
        ups = drill(downs, patterns, labels, settings | {"rate": 20, "weight_decay": 1e-6}, rng)
    network = up_down(Network(ups, downs, small_top(rng, 0.1)), patterns, labels, settings, rng)
    assert np.array_equal(network.ups[0].weights, ups[0].weights) == drilled
    assert (labelled.read(network, patterns) == labels).mean() >= 0.9
    dreams = labelled.dream(network, np.tile(labels, 20), 50, rng)
    assert ((dreams @ patterns.T).argmax(axis=1) == np.tile(labels, 20)).mean() > 0.8
