"""The reproduction command runs, and the book's page says what its result files say."""

import gzip
import re

import numpy as np
import pytest

import boltzbook as bb
from benchmarks.page import PAGE, refreshed
from benchmarks.records import read_results
from benchmarks.reproduce import data, encoders, page, stacks, tables
from benchmarks.reproduce.__main__ import main
from benchmarks.reproduce.rows import NADE_TABLES, RAT_SPN_TABLES, ROWS
from benchmarks.reproduce.run import RESULTS

BITS = np.random.default_rng(0).integers(2, size=(30, 784), dtype=np.uint8)
TRIPLES = np.eye(4, 3, dtype=int)[BITS[:, :2] + 2 * BITS[:, 2:4]].reshape(30, 6)  # as in dna


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    for name in "binarized_mnist", "benchmarks", "mnist":
        (folder / name).mkdir()
    for split in "train", "valid", "test":
        np.savetxt(folder / f"binarized_mnist/binarized_mnist_{split}.amat.gz", BITS, "%d")
        for name in RAT_SPN_TABLES + NADE_TABLES:
            np.savetxt(folder / f"benchmarks/{name}.{split}.data", TRIPLES, "%d", ",")
    images = gzip.compress(bytes(16) + (BITS * 204).tobytes())
    for split in "train", "t10k":
        (folder / f"mnist/{split}-images-idx3-ubyte.gz").write_bytes(images)
    return folder


def smoke(folder, out, *arguments):
    main([*arguments, "--smoke", "--data", str(folder), "--out", str(out)])
    return read_results(out)


def test_the_readers_return_what_was_written(folder):
    assert np.array_equal(data.binarized_mnist(folder, "train", "valid"), np.vstack([BITS, BITS]))
    assert np.array_equal(data.table(folder, "dna", "test"), TRIPLES)
    assert np.allclose(data.grey_mnist(folder), 0.8 * BITS)


@pytest.mark.filterwarnings("ignore:Only .* AIS chains")
def test_every_row_runs_and_reaches_the_page(folder, tmp_path):
    results = smoke(folder, tmp_path, "all")
    assert set(results) == set(ROWS)
    for record in results.values():
        assert {"training_data", "settings", "seed", "training_time", "environment"} <= set(record)
        assert "test" not in record or record["test"]["mean"] < 0
    assert not any("not run" in table for table in page.tables(results))
    assert (tmp_path / "dbm.png").exists()
    assert smoke(folder, tmp_path, "dbm", "--rescore")["dbm"] == results["dbm"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["dbn"], "no model from rbm-500. Run that row first"),
        (["dna-rbm"], "Cannot read .*dna.train.data"),
        (["nltcs-rbm"], "not a table of 0s and 1s"),
    ],
)
def test_a_missing_or_damaged_input_is_named(tmp_path, capsys, arguments, message):
    (tmp_path / "benchmarks").mkdir()
    (tmp_path / "benchmarks/nltcs.train.data").write_text("0,1\n1,2\n")
    with pytest.raises(SystemExit, match="1"):
        smoke(tmp_path, tmp_path, *arguments)
    assert re.search(message, capsys.readouterr().err)


def test_a_smoke_run_cannot_replace_the_real_results(tmp_path, capsys):
    with pytest.raises(SystemExit):
        main(["rbm-20", "--smoke", "--data", str(tmp_path)])
    assert "--smoke needs --out" in capsys.readouterr().err


def test_three_columns_become_a_choice_of_four():
    assert tables.as_choices(np.array([[0, 1, 0, 0, 0, 0]])).tolist() == [[0, 1, 0, 0, 0, 0, 0, 1]]


def test_the_dbn_starts_with_the_likelihood_of_its_rbm():
    rng = np.random.default_rng(0)
    rbm = bb.RBM(rng.normal(size=(5, 4)), rng.normal(size=5), rng.normal(size=4))
    rows = bb.all_states(5)
    bound = bb.log_prob_bound(stacks.inverted_on_top(rbm, 8, rows, rng), rows)
    assert np.allclose(bound, rbm.log_prob(rows), atol=0.005)


def test_the_rbm_that_is_annealed_has_the_dbms_distribution():
    rng = np.random.default_rng(0)
    weights = [rng.normal(size=shape) for shape in [(4, 3), (3, 2)]]
    dbm = bb.DBM(weights, [rng.normal(size=n) for n in (4, 3, 2)])
    rbm, rows = stacks.undirected_part(dbm), bb.all_states(4)
    with_each_top = [np.hstack([rows, np.tile(top, (16, 1))]) for top in bb.all_states(2)]
    summed = np.logaddexp.reduce([rbm.log_prob(states) for states in with_each_top])
    assert np.allclose(summed, dbm.log_prob(rows))
    assert rbm.log_partition() == pytest.approx(dbm.log_partition())


@pytest.mark.parametrize(("codes", "solved"), [([0, 1, 2, 3], True), ([0, 1, 2, 2], False)])
def test_the_encoder_criteria_on_machines_built_for_them(codes, solved):
    upper = np.zeros((10, 10))
    upper[:8, :8] = np.kron(np.eye(2), np.triu(np.full((4, 4), -40), 1))
    signs = np.tile(2.0 * bb.all_states(2)[codes] - 1, (2, 1))
    upper[:8, 8:] = 8 * signs
    biases = np.concatenate([10 - 4 * signs.sum(axis=1), [0, 0]])
    machine = bb.BoltzmannMachine(upper + upper.T, biases, 8)
    assert encoders.has_distinct_codes(machine) == solved
    assert encoders.completes_patterns(machine) == solved


def test_the_page_shows_the_committed_results():
    text = PAGE.read_text(encoding="utf-8")
    assert refreshed(text) == text, "Run python -m benchmarks.page"


def test_the_prose_on_depth_quotes_the_records():
    results, text = read_results(RESULTS), PAGE.read_text(encoding="utf-8")
    dbm, control = results["dbm-sampled"], results["dbm-sampled-control"]
    assert f"{dbm['test']['mean'] - control['test']['mean']:.2f} nat ahead" in text
    assert f"only −{-dbm['mean_field_bound']['mean']:.2f}" in text
    in_use = [results[row]["top_units_in_use"] for row in ("dbn", "dbm", "dbm-sampled")]
    assert re.search(
        r"uses {}, the\smean-field DBM {} and the sampled one {}".format(*in_use), text
    )


def test_the_shipped_rbm_is_the_one_that_was_scored(reference_data):
    record = read_results(RESULTS)["rbm-500-long-ais"]
    log_z, test = bb.datasets.MNIST_RBM_LOG_Z, data.binarized_mnist(reference_data, "test")
    assert log_z == pytest.approx(record["ais"]["log_z"], abs=0.005)
    score = bb.datasets.mnist_rbm().log_prob(test, log_z=log_z).mean()
    assert score == pytest.approx(record["test"]["mean"], abs=0.006)
