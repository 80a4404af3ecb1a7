"""One timing through Python: worker.py symkernel|sympy WORKLOAD SIZE. It prints the seconds, without imports."""

import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy  # noqa: F401
import papers
import peers
import z3  # noqa: F401
from workloads import WORKLOADS

from symkernel import check, derive, exercises, load, proofread, prove, search


def with_symkernel(workload, keys, size):
    if workload.verb == "exercises":
        sheets = exercises.generate("ridge", variants=size)
        return sheets.latex(), sheets.latex(solutions=True)
    if workload.verb == "proofread":
        with TemporaryDirectory() as folder:
            (paper := Path(folder, "paper.tex")).write_text(papers.paper(size))
            result = proofread(paper, keys)
        assert [step.status for step in result.steps] == papers.statuses(size), result
        return result
    problem = load(keys)
    verbs = {
        "check": partial(check, proofs=False),  # the figures are those of computing
        "search": lambda *arguments: search(*arguments, instances=size, seconds=None),
        "prove": lambda *arguments: prove(*arguments, seconds=None),
        "derive": lambda *arguments: (found := derive(*arguments)).latex() and found.verdict,
    }
    for claim in problem.claims:
        verdict = verbs[workload.verb](claim, problem)
        assert verdict.status == workload.status, verdict
    return [problem.value(expression, digits=30) for expression in keys.get("show", ())]


def main():
    route, workload, size = sys.argv[1], WORKLOADS[sys.argv[2]], int(sys.argv[3])
    keys = workload.keys(size)
    start = perf_counter()
    if route == "symkernel":
        with_symkernel(workload, keys, size)
    else:
        getattr(peers, workload.peer)(keys, size)
    print(perf_counter() - start)


if __name__ == "__main__":
    main()
