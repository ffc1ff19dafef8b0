"""The speed results as Markdown tables, for the terminal and the book's results page."""

from statistics import median

from benchmarks.records import Record, Results, markdown
from benchmarks.speed.race import OURS

SLASH = "\N{NO-BREAK SPACE}/\N{NO-BREAK SPACE}"

# Each line's row, label, peer and goal, as how many times faster than the peer we hope to be.
RACES = [
    ("pcd-float32", "PCD-1, float32 input", "scikit-learn", "2"),
    ("pcd-float64", "PCD-1, float64 input", "scikit-learn", "4"),
    ("pcd-float32", "PCD-1", "bare products", "0.7"),
    ("time-to-likelihood", "A likelihood on digits", "scikit-learn", "10"),
    ("rbms-digits", "A likelihood on digits", "rbms", "5"),
    ("rbms-clusters", "A likelihood on clusters", "rbms", "5"),
    ("em", "EM", "StepMix", "8"),
    ("em", "EM", "bare products", ""),
    ("gibbs-many", "Gibbs, 1,000 chains", "dwave-samplers", "5"),
    ("gibbs-one", "Gibbs, one chain", "dwave-samplers", "0.1"),
    ("log-z", "Exact log Z", "logaddexp", "20"),
    ("log-z-huge", "The same, huge weights", "logaddexp", ""),
]


def tables(results: Results) -> list[str]:
    """Return the tables, leaving out the rows that have not been run."""
    return [_races(results), _alone(results), _scaling(results), _machines(results)]


def _races(results: Results) -> str:
    lines = []
    for row, label, peer, goal in RACES:
        if row in results:
            pair = ours, theirs = results[row]["race"][OURS], results[row]["race"][peer]
            ratio = median(theirs["seconds"]) / median(ours["seconds"])
            seconds = SLASH.join(_figures(median(one["seconds"])) for one in pair)
            memory = SLASH.join(f"{one['peak_mb']:.0f}" for one in pair if "peak_mb" in one)
            fell_short = "target" in results[row] and ours["answer"] < results[row]["target"]
            missed = ", missed" if fell_short or (goal and ratio < float(goal)) else ""
            lines.append([label, peer, f"**{_figures(ratio)}**", goal + missed, seconds, memory])
    return markdown(["Work", "Peer", "Times as fast", "Goal", "Seconds", "Peak MB"], lines)


def _alone(results: Results) -> str:
    lines = []
    if ais := results.get("ais"):
        worst, slowest = max(map(abs, ais["errors"])), max(ais["seconds"])
        goal = "30, missed" if slowest > 30 else "30"
        lines.append([f"AIS to within {worst:.2f} nat", f"{slowest:.0f}", goal])
    if book := results.get("book"):
        lines.append(["The whole book, with nothing cached", f"{book['seconds'][0]:.0f}", "480"])
    return markdown(["Work with no peer", "Seconds", "Goal"], lines)


def _scaling(results: Results) -> str:
    def cells(fit: Record) -> list[str]:
        few, many = fit["seconds"]
        memory = SLASH.join(f"{megabytes:.0f}" for megabytes in fit["peak_mb"])
        return [_figures(few) + SLASH + _figures(many), f"{many / few:.1f}", memory]

    fits = results.get("scaling", {}).get("fits", {})
    lines = [[name, *cells(fit)] for name, fit in fits.items()]
    return markdown(["One epoch of", "Seconds", "Ratio", "Peak MB"], lines)


def _machines(results: Results) -> str:
    # Runs that differ only in which peers were installed share a line.
    peers: dict[tuple[str, str], set[str]] = {}
    for machine in (record["environment"] for record in results.values()):
        where = "{processor}, {system}".format(**machine)
        key = where, "Python {python}, NumPy {numpy}".format(**machine)
        peers.setdefault(key, set()).update(map(" ".join, machine["peers"].items()))
    lines = [[where, ", ".join([ours, *sorted(theirs)])] for (where, ours), theirs in peers.items()]
    return markdown(["Timed on", "Software"], sorted(lines))


def _figures(value: float) -> str:
    """Return three significant figures for a large value, and two for a small one."""
    return f"{value:#.{3 if value >= 1 else 2}g}".rstrip(".")
