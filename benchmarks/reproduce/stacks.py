"""The deep belief network and the deep Boltzmann machine, each grown from a trained RBM."""

import numpy as np
from scipy.special import expit, logit

import boltzbook as bb
from benchmarks.records import Array, Record
from benchmarks.reproduce.data import binarized_mnist, grey_mnist
from benchmarks.reproduce.rbms import GREY
from benchmarks.reproduce.run import Run, as_options
from benchmarks.reproduce.samples import draw_samples
from benchmarks.reproduce.scoring import forward_ais, mean_of, reverse_gap

DRAWS = 2
NEW_WEIGHT_SPREAD = 0.01
FAINT_UNIT_INPUT = -1.0
QUIET_UNIT_BIAS = -4.0
USED_SPREAD = 0.1  # a unit is in use if its probability has this standard deviation over digits


def dbn(run: Run) -> Record:
    """A DBN whose top RBM starts as the bottom one upside down, with some new units."""
    bottom, earlier = run.saved("rbm-500")
    grey, test = grey_mnist(run.data), binarized_mnist(run.data, "test")
    sizes = [bottom.n_hidden, run.size(1000, 790)]
    settings = {"k": 2, "epochs": [0, run.size(15, 1)], "peak_rate": 0.05, "weight_decay": 1e-4}

    def fit() -> bb.DBN:
        rng = run.rng("fit")
        # The top RBM must see what bits do to the first layer, which grey levels would smooth over.
        bits = np.vstack([_draw(grey, rng) for _ in range(DRAWS)])
        start = inverted_on_top(bottom, sizes[1], bits, rng)
        return bb.fit_dbn(bits, sizes, init=start, **as_options(settings), rng=rng)

    stack, record = run.train(
        fit,
        {
            "training_data": f"{DRAWS} draws of bits from each of MNIST's grey training images",
            "settings": {"layer_sizes": sizes, **settings},
            **_built_on(earlier),
        },
    )
    return {**record, **score_stack(run, stack, grey, test, steps=10_000, reverse_steps=10_000)}


def dbm(run: Run) -> Record:
    """A DBM whose second layer is trained greedily, and which is then trained as a whole."""
    bottom, earlier = run.saved("rbm-500")
    grey, test = grey_mnist(run.data), binarized_mnist(run.data, "test")
    sizes = [bottom.n_hidden, run.size(1000, 6)]
    greedy = {"k": 1, "epochs": [0, run.size(6, 1)], "peak_rate": 0.1, "weight_decay": 1e-4}
    joint = {**_joint_settings(run), "mean_field_iterations": 1}

    def fit() -> bb.DBM:
        rng = run.rng("fit")
        start = quiet_layer_on_top(bottom, sizes[1], grey, rng)
        stack = bb.fit_dbn(_draw(grey, rng), sizes, init=start, **as_options(greedy), rng=rng)
        return bb.fit_dbm(grey, sizes, init=stack, **as_options(joint), rng=rng)

    stack, record = run.train(
        fit,
        {
            "training_data": GREY,
            "settings": {"layer_sizes": sizes, "greedy": greedy, "joint": joint},
            **_built_on(earlier),
        },
    )
    return {**record, **score_stack(run, stack, grey, test, steps=60_000, reverse_steps=30_000)}


def no_second_layer(run: Run) -> Record:
    """The DBM's control: the same RBM and the same further training, with nothing on top."""
    start, earlier = run.saved("rbm-500")
    grey, test = grey_mnist(run.data), binarized_mnist(run.data, "test")
    settings = {"n_hidden": start.n_hidden, **_joint_settings(run)}
    rbm, record = run.train(
        lambda: bb.fit_rbm(grey, init=start, **as_options(settings), rng=run.rng("fit")),
        {"training_data": GREY, "settings": settings, **_built_on(earlier)},
    )
    log_z, ais = forward_ais(run, rbm, grey, steps=20_000)
    return {**record, "ais": ais, "test": mean_of(rbm.log_prob(test, log_z=log_z))}


def inverted_on_top(rbm: bb.RBM, n_top: int, data: Array, rng: np.random.Generator) -> bb.DBN:
    """Return a DBN with nearly the RBM's distribution. ``n_top`` exceeds its visible units."""
    weights = rng.normal(0, NEW_WEIGHT_SPREAD, (rbm.n_hidden, n_top - rbm.n_visible))
    biases = FAINT_UNIT_INPUT - _mean_activities(rbm, data, rng) @ weights
    top = bb.RBM(
        np.hstack([rbm.weights.T, weights]),
        rbm.hidden_biases - weights.sum(axis=1) * expit(FAINT_UNIT_INPUT),  # cancels the new input
        np.concatenate([rbm.visible_biases, biases]),
    )
    return bb.DBN([rbm, top])


def quiet_layer_on_top(rbm: bb.RBM, n_top: int, data: Array, rng: np.random.Generator) -> bb.DBN:
    """Return a DBN whose untrained top units are mostly off.

    Mean field loses a little for every undecided unit, so a DBM's bound is tighter with few.
    """
    weights = rng.normal(0, NEW_WEIGHT_SPREAD, (rbm.n_hidden, n_top))
    means = _mean_activities(rbm, data, rng)
    return bb.DBN([rbm, bb.RBM(weights, logit(means), np.full(n_top, QUIET_UNIT_BIAS))])


def undirected_part(stack: bb.DBN | bb.DBM) -> bb.RBM:
    """Return the RBM that has a two-layer stack's log Z.

    For a DBN that is its top RBM. A DBM is one RBM, with the pixels and the top layer on one side.
    """
    if isinstance(stack, bb.DBN):
        return stack.rbms[1]
    (lower, upper), (visible, middle, top) = stack.weights, stack.biases
    return bb.RBM(np.vstack([lower, upper.T]), np.concatenate([visible, top]), middle)


def _joint_settings(run: Run) -> Record:
    epochs = run.size(100, 1)
    return {"k": 3, "epochs": epochs, "peak_rate": 0.05, "rate_power": 2, "weight_decay": 3e-5}


def _undirected_rows(stack: bb.DBN | bb.DBM, bits: Array, rng: np.random.Generator) -> Array:
    """Return a state of `undirected_part`'s visible layer for each digit."""
    if isinstance(stack, bb.DBN):
        return _draw(stack.rbms[0].hidden_probs(bits), rng)
    return np.hstack([bits, _draw(stack.mean_field(bits, iterations=10)[1], rng)])


def _draw(probs: Array, rng: np.random.Generator) -> Array:
    return rng.random(probs.shape, np.float32) < probs


def _mean_activities(rbm: bb.RBM, data: Array, rng: np.random.Generator) -> Array:
    return rbm.hidden_probs(rng.choice(data, size=1000)).mean(axis=0)


def _built_on(record: Record) -> Record:
    return {"built_on": "rbm-500", "earlier_cpu_seconds": record["training_time"]["cpu_seconds"]}


def score_stack(
    run: Run,
    stack: bb.DBN | bb.DBM,
    grey: Array,
    test: Array,
    steps: int,
    reverse_steps: int,
    runs: int = 1,
) -> Record:
    """Return a stack's variational bound, its checks on log Z and how much its top is used."""
    rng, rbm = run.rng("states"), undirected_part(stack)
    train = _draw(grey[:3000], rng)
    starts = _undirected_rows(stack, train, rng)
    ends = _undirected_rows(stack, rng.permutation(test)[:1000], rng)
    log_z, ais = forward_ais(run, rbm, starts, steps, runs)
    bounds = bb.log_prob_bound(stack, test, log_z=log_z, rng=run.rng("bound"))
    spreads = stack.hidden_probs(train, exact=False).std(axis=0)
    draw_samples(run, stack)
    return {
        "ais": ais,
        "test": mean_of(bounds),
        "reverse_gap": reverse_gap(run, rbm, log_z, starts, ends, reverse_steps),
        "top_units_in_use": int((spreads > USED_SPREAD).sum()),
        "median_top_spread": float(np.median(spreads)),
    }
