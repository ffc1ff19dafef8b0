"""The reproductions as Markdown tables, for the book's results page."""

from collections.abc import Callable

from benchmarks.records import Record, Results, markdown

PLUS_OR_MINUS = "\N{NO-BREAK SPACE}±\N{NO-BREAK SPACE}"

# Each row's label and its published mean test log-likelihood. The page gives the sources.
Published = dict[str, tuple[str, float | None]]
DIGITS: Published = {
    "mixture-10": ("Mixture of 10", -168.95),
    "mixture-100": ("Mixture of 100", -142.63),
    "mixture-500": ("Mixture of 500", -137.64),
    "rbm-20": ("RBM, 20 hidden units", -150.11),
    "cd-1": ("RBM, 500, CD-1", -125.53),
    "cd-3": ("RBM, 500, CD-3", -105.50),
    "rbm-500-fixed": ("RBM, 500, PCD", -86.34),
    "rbm-500-sparse": ("RBM, 500, whitened", -86.34),
}
FRESH_BITS: Published = {
    "rbm-500-long-ais": ("RBM, shipped", None),
    "dbn": ("DBN", -85.97),
    "dbm": ("DBM, mean field", -84.62),
    "dbm-control": ("Mean-field control", None),
    "dbm-sampled": ("DBM, sampled", -84.62),
    "dbm-sampled-control": ("Sampled control", None),
}
SMALL_TABLES: Published = {
    "nltcs-rbm": ("nltcs", -6.01),
    "plants-rbm": ("plants", -13.44),
    "jester-rbm": ("jester", -52.97),
    "baudio-rbm": ("audio", -39.96),
    "bnetflix-rbm": ("netflix", -56.85),
    "accidents-rbm": ("accidents", -35.49),
    "pumsb_star-rbm": ("pumsb-star", -32.53),
    "dna-rbm": ("dna", -97.23),
    "bbc-rbm": ("bbc", -252.14),
}
SIZED: Published = {
    "plants-sized": ("plants", -12.32),
    "plants-decayed": ("plants, decay tuned", -12.32),
    "dna-sized": ("dna", -81.21),
    "dna-pruned": ("dna, pruned", -81.21),
    "dna-choices": ("dna, as choices", -81.21),
}
SAME_MODELS: Published = {
    "adult-rbm": ("adult: RBM", -16.26),
    "mushrooms-rbm": ("mushrooms: RBM", -15.15),
    "nips-rbm": ("nips: RBM", -277.37),
    "adult-mixture": ("adult: mixture", -20.44),
    "mushrooms-mixture": ("mushrooms: mixture", -14.46),
    "nips-mixture": ("nips: mixture", -290.02),
}
ANNEALED = {
    "cd-1": "RBM, CD-1",
    "cd-3": "RBM, CD-3",
    "rbm-500-fixed": "RBM, PCD",
    "rbm-500-sparse": "RBM, whitened",
    **{row: label for row, (label, _) in FRESH_BITS.items()},
}
LABELLED = {"dbn-labels": "256-784, shipped", "dbn-labels-large": "500-500-2000, drilled"}
ENCODERS = {"encoder-4": ("4-2-4", "250 of 250"), "encoder-8": ("8-3-8", "16 of 20")}
FEATURES = {
    "pixels": "Pixels",
    "rbm-500": "RBM, which is also the DBN's first layer",
    "dbn layer 2": "DBN, second layer",
    "dbm layer 1": "DBM, first layer",
    "dbm layer 2": "DBM, second layer",
}


def tables(results: Results) -> list[str]:
    """Return the page's tables as Markdown."""
    return [
        _likelihoods(["Model", "Published"], DIGITS, results),
        _likelihoods(["Fresh bits", "Published"], FRESH_BITS, results),
        _annealing(results),
        _features(results),
        _labelled(results),
        _encoders(results),
        _likelihoods(["Table", "RAT-SPN"], SMALL_TABLES, results),
        _likelihoods(["Table", "Best of seven"], SIZED, results),
        _likelihoods(["Table and model", "Published"], SAME_MODELS, results),
    ]


def _likelihoods(heading: list[str], published: Published, results: Results) -> str:
    def cells(record: Record) -> list[str]:
        return [_with_error(record["test"]), _minutes(record)]

    lines = [
        [label, _number(theirs) if theirs else "", *_if_run(results.get(row), cells), f"`{row}`"]
        for row, (label, theirs) in published.items()
    ]
    return markdown([*heading, "Ours", "CPU minutes", "Row"], lines)


def _annealing(results: Results) -> str:
    def cells(record: Record) -> list[str]:
        ais, gap = record["ais"], record.get("reverse_gap")
        low = "−∞" if ais["low"] is None else _number(ais["low"] - ais["log_z"])
        return [
            f"{ais['steps']:,}",
            _number(ais["log_z"]),
            f"{low} to {_number(ais['high'] - ais['log_z'], '+')}",
            f"{ais['effective_chains']:.0f} of {ais['chains']:,}",
            _with_error(gap) if gap else "",
        ]

    lines = [[label, *_if_run(results.get(row), cells)] for row, label in ANNEALED.items()]
    heading = ["Model", "Steps", "log Z", "Interval", "Effective chains", "Reverse gap"]
    return markdown(heading, lines)


def _labelled(results: Results) -> str:
    def cells(record: Record) -> list[str]:
        errors = (record["test_error"][form] for form in ("grey", "bits"))
        in_percent = (
            f"{e['mean']:.2%}{PLUS_OR_MINUS}{100 * e['standard_error']:.2f}" for e in errors
        )
        return [*in_percent, f"{record['dreams_as_asked']['mean']:.1%}", _minutes(record)]

    lines = [[label, *_if_run(results.get(row), cells)] for row, label in LABELLED.items()]
    return markdown(
        ["Network", "Error, grey", "Error, bits", "Dreams as asked", "CPU minutes"], lines
    )


def _features(results: Results) -> str:
    errors = results.get("features", {}).get("test_error", {})
    lines = [
        [label, *_if_run(errors.get(name), lambda error: [_with_error(error, scale=100)])]
        for name, label in FEATURES.items()
    ]
    return markdown(["Features", "Test error, %"], lines)


def _encoders(results: Results) -> str:
    def cells(record: Record) -> list[str]:
        counts = (record[key] for key in ("found_codes", "distinct_codes", "completes_patterns"))
        return [f"{count} of {record['runs']}" for count in counts]

    lines = []
    for row, (name, theirs) in ENCODERS.items():
        original, adjusted = results.get(row, {}).get("original"), results.get(row)
        lines.append([f"{name}, their settings", theirs, *_if_run(original, cells)])
        lines.append([f"{name}, adjusted", theirs, *_if_run(adjusted, cells)])
    heading = ["Encoder", "Published", "Codes found", "Codes kept", "Patterns completed"]
    return markdown(heading, lines)


def _if_run(record: Record | None, cells: Callable[[Record], list[str]]) -> list[str]:
    return ["not run"] if record is None else cells(record)


def _minutes(record: Record) -> str:
    seconds = record["training_time"]["cpu_seconds"] + record.get("earlier_cpu_seconds", 0)
    return f"{seconds / 60:.1f}" if seconds >= 3 else "< 0.1"


def _with_error(score: Record, scale: float = 1) -> str:
    return PLUS_OR_MINUS.join(_number(scale * score[key]) for key in ("mean", "standard_error"))


def _number(value: float, sign: str = "") -> str:
    return f"{value:{sign}z.2f}".replace("-", "−")
