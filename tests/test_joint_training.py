"""The whitened, sampled training behind the best results on digits, held to exact answers."""

import numpy as np
import pytest

import boltzbook as bb
from benchmarks.reproduce import joint, whitening
from benchmarks.reproduce.whitened import sampled_log_weight

SETTINGS = {"k": 3, "rates": [1, 1], "rate_power": 1, "l1": 1e-4, "upper_decay": 1e-4}


def small_dbm(rng, scale=1.0):
    weights = [rng.normal(0, scale, shape) for shape in [(5, 4), (4, 3)]]
    return bb.DBM(weights, [rng.normal(size=n) for n in (5, 4, 3)])


def layers_of(dbm):
    return joint.Layers(
        *(w.astype("f4") for w in dbm.weights), [b.astype("f4") for b in dbm.biases]
    )


def test_the_sampled_bound_is_below_the_truth_and_closes_on_it():
    rng = np.random.default_rng(0)
    dbm, rows = small_dbm(rng, 1.5), np.tile(bb.all_states(5), (30, 1))
    truth = dbm.log_prob(rows) + dbm.log_partition()
    one, many = (truth - sampled_log_weight(dbm, rows, n, rng) for n in (1, 1000))
    mean_field = dbm.log_prob(rows) - bb.log_prob_bound(dbm, rows)
    assert 3 * abs(many.mean()) < one.mean() < mean_field.mean()
    assert np.exp(-many).mean() == pytest.approx(1, abs=0.01)


def test_a_step_without_whitening_follows_the_exact_gradient():
    rng, n = np.random.default_rng(0), 200_000
    dbm, rows = small_dbm(rng), np.array([[1, 1, 0, 0, 1], [0, 1, 1, 1, 0]], np.float32)
    net = layers_of(dbm)
    data = chains = net.clamped(np.tile(rows, (n // 2, 1)), np.zeros(3, np.float32), 15, rng)
    for _ in range(30):
        chains = net.sweep(chains, rng)
    still = [whitening.Whitener(np.zeros((2, size), np.float32), rng) for size in (5, 4, 3)]
    joint.learn(net, data, chains, still, 1, SETTINGS | {"l1": 0, "upper_decay": 0})

    def slope(which, index):
        arrays = [array.copy() for array in (*dbm.weights, *dbm.biases)]
        arrays[which][index] += 1e-6
        return (bb.DBM(arrays[:2], arrays[2:]).log_prob(rows) - dbm.log_prob(rows)).mean() / 1e-6

    pairs = zip((*dbm.weights, *dbm.biases), (*net[:2], *net.biases), strict=True)
    for which, (before, after) in enumerate(pairs):
        gradient = (after - before) / (1 if which < 2 else joint.BIAS_RATE)
        exact = [slope(which, index) for index in np.ndindex(before.shape)]
        np.testing.assert_allclose(gradient.ravel(), exact, atol=0.01)


@pytest.mark.parametrize("transposed", [False, True])
def test_whitening_equals_the_plain_form(transposed):
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(500, 6)) @ rng.normal(size=(6, 100)) + rng.normal(0, 0.1, (500, 100))
    variances, axes = np.linalg.eigh(np.cov(rows.T, bias=True))
    gains = np.sqrt(whitening.CALM_VARIANCE / variances.clip(whitening.CALM_VARIANCE))
    gradient = rng.normal(size=(7, 100)).T if transposed else rng.normal(size=(100, 7))
    plain = (axes * gains) @ axes.T @ gradient
    whitening.Whitener(rows, rng).shrink(gradient)
    np.testing.assert_allclose(gradient, plain, atol=1e-6)


@pytest.mark.parametrize("n_top", [0, 3])
def test_training_comes_close_to_a_known_distribution(n_top):
    rng, states = np.random.default_rng(0), bb.all_states(5)
    truth = bb.Mixture([0.5, 0.3, 0.2], 0.1 + 0.8 * states[[3, 14, 24]])
    rows, p = truth.sample(5000, rng=rng), np.exp(truth.log_prob(states))
    model = joint.train_jointly(rows, SETTINGS | {"layer_sizes": [6, n_top], "updates": 1500}, rng)
    ours, naive = (
        p @ (np.log(p) - fitted.log_prob(states)) for fitted in (model, bb.fit_naive(rows))
    )
    assert ours < naive / 20


def test_a_run_that_diverges_says_so():
    rng = np.random.default_rng(0)
    settings = SETTINGS | {"layer_sizes": [6, 3], "updates": 1000, "rates": [1e4, 1e4]}
    with pytest.raises(ValueError, match="diverged"):
        joint.train_jointly(rng.integers(2, size=(200, 5)), settings, rng)
