"""Every row that can be run, in an order that puts each after those that it is built on."""

from collections.abc import Callable
from functools import partial

from benchmarks.records import Record
from benchmarks.reproduce.encoders import encoder
from benchmarks.reproduce.features import classify
from benchmarks.reproduce.labelled import large_dbn, shipped_dbn
from benchmarks.reproduce.mixtures import mixture
from benchmarks.reproduce.rbms import contrastive_divergence, large_rbm, longer_annealing, small_rbm
from benchmarks.reproduce.run import Run
from benchmarks.reproduce.stacks import dbm, dbn, no_second_layer
from benchmarks.reproduce.tables import (
    decayed_rbm,
    pruned_machine,
    sized_machine,
    table_mixture,
    table_rbm,
)
from benchmarks.reproduce.whitened import sampled_control, sampled_dbm, sparse_rbm

RAT_SPN_TABLES = (
    "nltcs",
    "plants",
    "jester",
    "baudio",
    "bnetflix",
    "accidents",
    "pumsb_star",
    "dna",
    "bbc",
)
NADE_TABLES = "adult", "mushrooms", "nips"

ROWS: dict[str, Callable[[Run], Record]] = {
    **{f"mixture-{n}": partial(mixture, n_components=n) for n in (10, 100, 500)},
    "rbm-20": small_rbm,
    **{f"cd-{k}": partial(contrastive_divergence, k=k) for k in (1, 3)},
    "rbm-500": partial(large_rbm, fresh_bits=True),
    "rbm-500-long-ais": longer_annealing,
    "rbm-500-fixed": partial(large_rbm, fresh_bits=False),
    "dbn": dbn,
    "dbm": dbm,
    "dbm-control": no_second_layer,
    "dbm-sampled": sampled_dbm,
    "dbm-sampled-control": sampled_control,
    "rbm-500-sparse": sparse_rbm,
    "features": classify,
    "dbn-labels": shipped_dbn,
    "dbn-labels-large": large_dbn,
    "encoder-4": partial(encoder, n=4, n_hidden=2, runs=250, comes_on=0.05),
    "encoder-8": partial(encoder, n=8, n_hidden=3, runs=20, comes_on=0.02),
    **{f"{name}-rbm": partial(table_rbm, name=name, n_hidden=20) for name in RAT_SPN_TABLES},
    **{f"{name}-rbm": partial(table_rbm, name=name, n_hidden=23) for name in NADE_TABLES},
    "plants-sized": partial(sized_machine, name="plants", sizes=(50, 150, 400)),
    "plants-decayed": partial(decayed_rbm, name="plants", n_hidden=400),
    "dna-sized": partial(sized_machine, name="dna", sizes=(0, 100, 300)),
    "dna-pruned": partial(pruned_machine, name="dna"),
    "dna-choices": partial(sized_machine, name="dna", sizes=(8, 24, 72), choices=True),
    **{f"{name}-mixture": partial(table_mixture, name=name) for name in NADE_TABLES},
}
