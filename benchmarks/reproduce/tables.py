"""The small density estimation benchmarks."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

import boltzbook as bb
from benchmarks.records import Array, Record
from benchmarks.reproduce.data import table
from benchmarks.reproduce.run import Run, timed
from benchmarks.reproduce.scoring import forward_ais, mean_of

MIXTURE_SIZES = (4, 8, 16, 32, 64, 128, 256)


def table_rbm(run: Run, name: str, n_hidden: int) -> Record:
    """An RBM from `fit_rbm`, given only its size."""
    train, test = table(run.data, name, "train"), table(run.data, name, "test")
    settings: Record = {"n_hidden": 3, "epochs": 1} if run.smoke else {"n_hidden": n_hidden}
    rbm, seconds = timed(lambda: bb.fit_rbm(train, **settings, rng=run.rng("fit")))
    return {
        "training_data": f"{name}, training rows",
        "settings": settings,
        "training_time": seconds,
        "test": mean_of(rbm.log_prob(test)),
    }


def sized_machine(run: Run, name: str, sizes: tuple[int, ...], choices: bool = False) -> Record:
    """The default fit of the size that does best on the validation rows, with log Z from AIS.

    A size of 0 is a general machine with no hidden units, and any other is an RBM.
    """
    splits = _splits(run, name)
    train, valid, test = map(as_choices, splits) if choices else splits
    units = [bb.Softmax(4)] * (train.shape[1] // 4) if choices else None
    options = _options(run)

    def fit(n_hidden: int) -> bb.RBM | bb.BoltzmannMachine:
        if n_hidden:
            return bb.fit_rbm(train, n_hidden, units=units, **options)
        return bb.fit_boltzmann(train, **options)

    described = name + ", training rows" + (", as choices of four" if choices else "")
    return _best(run, described, (train, valid, test), fit, [{"n_hidden": n} for n in sizes], 3000)


def pruned_machine(run: Run, name: str) -> Record:
    """A general machine that connects only the columns whose correlation is clearly not chance."""
    train, _, _ = splits = _splits(run, name)
    z_scores = np.abs(np.corrcoef(train.T)) * np.sqrt(len(train))
    z_scores = np.maximum(z_scores, z_scores.T)  # rounding can part the two halves

    def fit(least_z: float, weight_decay: float) -> bb.BoltzmannMachine:
        return bb.fit_boltzmann(
            train, connections=z_scores > least_z, weight_decay=weight_decay, **_options(run)
        )

    grid = [{"least_z": z, "weight_decay": d} for z in (3, 3.5, 4) for d in (1e-5, 1e-4, 1e-3)]
    return _best(run, f"{name}, training rows", splits, fit, grid, 1000)


def decayed_rbm(run: Run, name: str, n_hidden: int) -> Record:
    """An RBM that trains for longer than by default, with a decay that the validation rows pick."""
    train, _, _ = splits = _splits(run, name)
    fixed = {"n_hidden": run.size(n_hidden, 3), "epochs": run.size(100, 1)}
    grid = [fixed | {"weight_decay": decay} for decay in (5e-5, 2e-4, 8e-4)]
    fit = partial(bb.fit_rbm, train, rng=run.rng("fit"))
    return _best(run, f"{name}, training rows", splits, fit, grid, 10_000)


def _splits(run: Run, name: str) -> list[Array]:
    return [table(run.data, name, split) for split in ("train", "valid", "test")]


def _options(run: Run) -> Record:
    return {"rng": run.rng("fit")} | ({"epochs": 1} if run.smoke else {})


def _best(
    run: Run,
    training_data: str,
    splits: Sequence[Array],
    fit: Callable[..., bb.RBM | bb.BoltzmannMachine],
    grid: list[Record],
    steps: int,
) -> Record:
    """Fit with each of the settings, and test only the fit that the validation rows prefer."""
    (train, valid, test), grid = splits, grid[: run.size(len(grid), 2)]
    models, seconds = timed(lambda: [fit(**settings) for settings in grid])
    log_zs, records = zip(*(forward_ais(run, model, train, steps) for model in models), strict=True)
    scores = [m.log_prob(valid, log_z=z).mean() for m, z in zip(models, log_zs, strict=True)]
    best = int(np.argmax(scores))
    return {
        "training_data": training_data,
        "settings": grid[best],
        "training_time": seconds,
        "validation": [one | {"mean": score} for one, score in zip(grid, scores, strict=True)],
        "ais": records[best],
        "test": mean_of(models[best].log_prob(test, log_z=log_zs[best])),
    }


def as_choices(rows: Array) -> Array:
    """Give each three columns, of which at most one is on, a fourth for when none is."""
    threes = rows.reshape(len(rows), -1, 3)
    return np.dstack([threes, ~threes.any(axis=2)]).reshape(len(rows), -1)


def table_mixture(run: Run, name: str) -> Record:
    """A mixture from `fit_mixture`, of the size that does best on the validation rows."""
    train, valid, test = _splits(run, name)
    sizes, rng = MIXTURE_SIZES[: run.size(len(MIXTURE_SIZES), 2)], run.rng("fit")
    models, seconds = timed(lambda: {n: bb.fit_mixture(train, n, rng=rng) for n in sizes})
    scores = {n: float(model.log_prob(valid).mean()) for n, model in models.items()}
    best = max(sizes, key=scores.__getitem__)
    return {
        "training_data": f"{name}, training rows",
        "settings": {"n_components": best},
        "training_time": seconds,
        "validation_by_size": scores,
        "test": mean_of(models[best].log_prob(test)),
    }
