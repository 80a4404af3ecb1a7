"""Where the named quantities come from: projections, the on-line steps, the batch fit. Each is worked once."""

from __future__ import annotations

from functools import partial

from symkernel.derivations.notepad import Notepad, some_steps
from symkernel.evaluation.operators import as_vector
from symkernel.exact.numbers.quotient import Scalar
from symkernel.exact.numbers.scalars import is_zero
from symkernel.language.parser import parse
from symkernel.language.tree import Node, call, name, number, substitute
from symkernel.spaces.trees import point_tree
from symkernel.typeset.arithmetic import applied, filled_in, item, length, matrix_tree, pulled_out
from symkernel.typeset.document import Chain, Step, Table, equation
from symkernel.typeset.scopes import localised

MOST_SECTIONS = 8
COEFFICIENTS = parse("inv(G + a*I) @ Y")
_LONGEST_CELL, _LONGEST_FIT = 60, 400


def explain(pad: Notepad, node: Node) -> None:
    """For a node with no free loop variable."""
    label, kind = node.label, pad.setting.kind
    if node.kind == "name" and label in pad.document.notation.symbols:
        return
    if node.kind == "item" and label in ("gamma", "d"):
        pad.once("steps", partial(_steps, pad))
    elif kind == "ridge" and label in ("fit", "alpha"):
        explain(pad, name("G"))
        pad.once("fit", partial(_fit, pad))
    elif kind != "kernel" and label == "G":
        pad.once("G", partial(_gram, pad))
    elif node.kind == "item" and label == "fhat":
        for p in range(1, min(len(pad.setting.kernels), MOST_SECTIONS) + 1):
            pad.once(item("fhat", p), partial(_projection, pad, item("fhat", p), item("kernel", p), name("f")))
    elif kind == "ensemble" and label == "fe":
        explain(pad, item("fhat", 1))
        pad.once("fe", partial(_mean, pad))
    elif node.is_call("project"):
        pad.once(node, partial(_projection, pad, node, name("K"), node.children[0]))
    elif node.is_call("variance") and len(node.children) == 1:
        formula = filled_in("K(u, u) - k(u).T @ inv(G + a*I) @ k(u)", u=node.children[0])
        pad.once(node, lambda: pad.show(pad.ledger.chain(node, formula)))


def sections(kernel: Node, weights: list[Scalar], points: list[Node]) -> Node:
    return pulled_out([(weight, [applied(kernel, name("x"), point)]) for weight, point in zip(weights, points)])


def _gram(pad: Notepad) -> None:
    chain = pad.ledger.chain(name("G"))
    pad.document.say("The Gram matrix holds the kernel at each pair of points:")
    pad.show(chain)


def _steps(pad: Notepad) -> None:
    steps, left_out = some_steps(pad.setting.points.height)
    if not steps:
        return
    t, point, outcome, prediction, variance = map(parse, ("t", "x[t]", "y[t]", "gamma[t]", "d[t]"))
    header = [t, prediction, variance]
    rows = _rows(pad, header, steps)
    # The points and outcomes are among the data already, so they are repeated only where there is room.
    if max(length(cell) for row in rows for cell in row) <= _LONGEST_CELL:
        header[1:1] = [point, outcome] if pad.setting.dimension == 1 else [outcome]
        rows = _rows(pad, header, steps)
    t, point, prediction, variance = (localised(node, ["t"]) for node in (t, point, prediction, variance))
    pad.document.say(
        *("At step ", t, ", ridge regression on the earlier points predicts ", prediction, " at ", point),
        *(", with the variance ", variance, ":"),
        lead="The on-line steps.",
    )
    pad.document.blocks.append(Table([localised(title, ["t"]) for title in header], rows, left_out))


def _rows(pad: Notepad, header: list[Node], steps: list[int]) -> list[list[Node]]:
    return [[_cell(pad, substitute(title, {"t": number(step)})) for title in header] for step in steps]


def _cell(pad: Notepad, node: Node) -> Node:
    value = pad.ledger.result(node)
    pad.note(equation(node, value))
    return value


def _fit(pad: Notepad) -> None:
    ledger, fit = pad.ledger, name("fit")
    chains, formulas = [], []
    if 0 < pad.setting.points.height <= MOST_SECTIONS and not is_zero(pad.setting.ridge):
        ledger.require_definition(parse("alpha[:]"), COEFFICIENTS)
        solved = ledger.chain(COEFFICIENTS)
        values = [step for step in solved.steps if length(step.node) <= _LONGEST_FIT]
        chains.append(Chain(parse("alpha[:]"), [Step("==", COEFFICIENTS), *values]))
        formulas.append(parse("sum(alpha[t] * K(x, x[t]) for t in steps)"))
        pad.note(solved)
    with pad.optional():
        chain = ledger.chain(fit, *formulas)
        if length(chain.steps[-1].node) <= _LONGEST_FIT:
            chains.append(chain)
    if chains:
        pad.document.say("It combines the sections of the kernel at the points:", lead="The fit.")
        pad.show(*chains)


def _projection(pad: Notepad, node: Node, kernel: Node, function: Node) -> None:
    ledger = pad.ledger
    if not 0 < pad.setting.points.height <= MOST_SECTIONS or not ledger.is_exact:
        chain = ledger.chain(node)
        pad.document.say("The projection of ", function, " onto the sections of ", kernel, " at the points is")
        pad.show(chain)
        return
    points = [point_tree(point) for point in pad.setting.points.rows()]
    gram = name("G") if kernel.is_name("K") else call("gram", kernel)
    inverse = call("pinv", gram)
    values = [applied(function, point) for point in points]
    if "x" in function.free:  # (1 + x)(2) would read as a product
        values = list(map(ledger.result, values))
    weights = Node("product", [inverse, matrix_tree([[value] for value in values])], ("*", "@"))
    matrices = [ledger.chain(gram), ledger.chain(inverse), ledger.chain(weights)]
    result = ledger.chain(node, sections(kernel, as_vector(ledger.value(weights)), points))
    if pad.is_new("projections"):
        pad.document.say(
            "The pseudo-inverse of the Gram matrix turns the values at the points into coefficients of sections:",
            lead="Projections.",
        )
    if kernel.is_name("K"):
        pad.done.add("G")
    pad.show(*matrices, result, apart=True)


def _mean(pad: Notepad) -> None:
    members = [(weight, [item("fhat", p)]) for p, weight in enumerate(pad.setting.weights, start=1)]
    chain = pad.ledger.chain(name("fe"), *([pulled_out(members)] if pad.ledger.is_exact else []))
    pad.document.say("The ensemble is the weighted mean of its members:")
    pad.show(chain)
