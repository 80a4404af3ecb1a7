"""Run the benchmarks and print a table. docs/performance.md has the method and the figures."""

import argparse
import os
import platform
from collections.abc import Callable, Iterator
from functools import partial
from random import Random
from timeit import repeat

# One core. BLAS reads these when NumPy loads, which symkernel puts off until its first use.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", VECLIB_MAXIMUM_THREADS="1")

import symkernel

Timer = Callable[[Callable[[], object]], float]
Rows = Iterator[tuple[str, str]]


def made_up_data(size: int, inputs: int) -> tuple[list[list[int]], list[int]]:
    """Points and outcomes, all integers from -9 to 9."""
    draw = Random(0)
    points = [[draw.randint(-9, 9) for _ in range(inputs)] for _ in range(size)]
    return points, [draw.randint(-9, 9) for _ in range(size)]


def verify(claim: str, kernel: str, points: list[list[int]], outcomes: list[int]) -> None:
    """The problem is built anew, since it would keep the work of an earlier run."""
    verdict = symkernel.check(claim, symkernel.Ridge(kernel, points, outcomes))
    assert verdict, verdict


def search(timed: Timer) -> Rows:
    claim, count = "loss >= objective", 5_000

    def work() -> None:
        verdict = symkernel.search(claim, instances=count, seconds=None)
        assert verdict.evidence.get("instances") == str(count), verdict

    yield f"{claim}, {count:,} instances", f"{count / timed(work):,.0f} instances/s"


def bound(timed: Timer) -> Rows:
    kernel, data = "(1 + dot(x, y))^2", made_up_data(25, 6)
    verify("rank(G) == T", kernel, *data)
    seconds = timed(partial(verify, "multiplicative_bound", kernel, *data))
    yield "multiplicative_bound, T = 25, full rank", f"{seconds:.3f} s"


def fixed_rank(timed: Timer) -> Rows:
    for size in (1_000, 2_000, 4_000, 8_000):
        seconds = timed(partial(verify, "ridge_identity", "1 + dot(x, y)", *made_up_data(size, 3)))
        yield f"ridge_identity, T = {size:,}, rank 4", f"{seconds:.3f} s ({seconds / size * 1e6:.0f} µs a step)"


# A benchmark takes the timer, and yields a description and a result for each of its rows.
BENCHMARKS: dict[str, Callable[[Timer], Rows]] = {"search": search, "bound": bound, "fixed_rank": fixed_rank}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(BENCHMARKS)} (default: all)")
    parser.add_argument("--repeat", type=int, default=3, help="report the best of this many runs (default: 3)")
    options = parser.parse_args()
    if unknown := set(options.names) - BENCHMARKS.keys():
        parser.error(f"there is no benchmark {min(unknown)!r}. Choose from {', '.join(BENCHMARKS)}.")
    if options.repeat < 1:
        parser.error("--repeat must be at least 1.")

    def timed(work: Callable[[], object]) -> float:
        return min(repeat(work, setup="gc.enable()", repeat=options.repeat, number=1))

    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}")
    verify("ridge_identity", "1 + x*y", *made_up_data(3, 1))  # imports are not timed
    for name in options.names or BENCHMARKS:
        for description, result in BENCHMARKS[name](timed):
            print(f"{name:12}{description:44}{result}", flush=True)


if __name__ == "__main__":
    main()
