"""Check the catalogue's true theorems on one table, for each kernel and ridge, and print a Markdown table.

Each check has a process of its own. The exit status is 1 if one neither holds nor is inapplicable within the limits.
"""

import argparse
import json
import platform
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path
from time import perf_counter

from run import cell, timed

from symkernel import check, load, theorems
from symkernel.errors import SymkernelError

KERNELS = {
    "linear": "dot(x, y)",
    "quadratic": "(1 + dot(x, y))^2",
    "gaussian": "exp(-dist2(x, y) / 2)",
    "matern": "matern(nu=3/2)",
}
RIDGES = {"numeric": "1/10", "symbolic": "a"}
# The paper's worked example is about its own two points.
THEOREMS = [name for name, theorem in theorems.items() if theorem.is_true and name != "ensemble_example"]
MOST_MEGABYTES = 1024
VERDICT = "verdict.txt"


def is_of_ensembles(name):
    return "kernels" in theorems[name].example


def keys_of(name, kernel, ridge, table):
    """An ensemble pairs the kernel with an affine one, whose space holds the target. It has no outcomes."""
    keys = table | {"ridge": RIDGES[ridge]}
    if is_of_ensembles(name):
        keys.pop("outcome", None)
        return keys | {"kernels": [KERNELS[kernel], "1 + dot(x, y)"], "target": "1 + x1"}
    return keys | {"kernel": KERNELS[kernel]}


def write_diabetes(path):
    from sklearn.datasets import load_diabetes

    data = load_diabetes()
    rows = ([*point, outcome] for point, outcome in zip(data.data.tolist(), data.target.tolist()))
    path.write_text("\n".join(",".join(map(str, row)) for row in [[*data.feature_names, "progression"], *rows]))


def one_check(name, keys):
    """Print the seconds for reading and checking, and leave the verdict in the current folder."""
    start = perf_counter()
    try:
        verdict = check(name, load(keys))
        word = "proved" if verdict and verdict.proof else verdict.status
    except SymkernelError:
        word = "refused"
    print(perf_counter() - start)
    Path(VERDICT).write_text(word)


def measured(name, keys, folder, limit):
    """The text of a cell, and whether it passes."""
    command = [sys.executable, Path(__file__).resolve(), "--one", json.dumps([name, keys])]
    if (timing := timed(command, folder, limit, reports_seconds=True)) is None:
        return f"**{cell(timing, limit)}**", False
    word = Path(folder, VERDICT).read_text()
    passes = word in ("holds", "proved", "inapplicable") and timing.megabytes <= MOST_MEGABYTES
    text = f"{word} {cell(timing, limit)}, {timing.megabytes:.0f} MB"
    return text if passes else f"**{text}**", passes


def column(text):
    return int(text) if text.isdecimal() else text


def read_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, help="a table (default: scikit-learn's diabetes data)")
    parser.add_argument("--inputs", nargs="+", type=column, help="its columns, by name or by number from 1")
    parser.add_argument("--outcome", type=column, help="by default the last column")
    parser.add_argument("--header", type=json.loads, help="true, false or the header's line")
    parser.add_argument("--theorems", nargs="+", choices=THEOREMS, default=THEOREMS, metavar="NAME")
    parser.add_argument("--kernels", nargs="+", choices=KERNELS, default=list(KERNELS))
    parser.add_argument("--ridges", nargs="+", choices=RIDGES, default=list(RIDGES))
    parser.add_argument("--limit", type=float, default=10, help="seconds for one process (default: 10)")
    parser.add_argument("--one", type=json.loads, help=argparse.SUPPRESS)
    return parser.parse_args()


def main():
    options = read_options()
    if options.one:
        return one_check(*options.one)
    with tempfile.TemporaryDirectory() as folder:
        path = (options.data or Path(folder, "diabetes.csv")).resolve()
        if options.data is None:
            # A child's peak memory starts from its parent's, so scikit-learn is never imported here.
            with ProcessPoolExecutor(1) as pool:
                pool.submit(write_diabetes, path).result()
        table = {key: value for key in ("inputs", "outcome", "header") if (value := getattr(options, key)) is not None}
        table["data"] = str(path)
        try:
            load(table | {"kernel": KERNELS["linear"]})
        except SymkernelError as error:
            sys.exit(str(error))
        print(f"{path.name}, with Python {platform.python_version()} on {platform.system()} {platform.machine()}.")
        print('Times are in seconds. "proved" is `holds` by a general proof. Failures are in bold.\n')
        print(f"| Theorem | Ridge | {' | '.join(options.kernels)} |\n|---|---|{'---|' * len(options.kernels)}")
        failures = 0
        for name, ridge in product(options.theorems, options.ridges):
            if is_of_ensembles(name) and ridge != options.ridges[0]:
                continue  # No ridge enters an ensemble.
            cells = [measured(name, keys_of(name, own, ridge, table), folder, options.limit) for own in options.kernels]
            failures += sum(not passes for _, passes in cells)
            shown = "" if is_of_ensembles(name) else ridge
            print(f"| `{name}` | {shown} | {' | '.join(text for text, _ in cells)} |", flush=True)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
