"""Where the named quantities come from: projections, norms, the on-line steps, the batch fit."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice

from symkernel.claims.evaluation import ClaimEvaluator
from symkernel.errors import LimitError, UndecidedError, UndefinedError
from symkernel.exact.budget import OutOfTimeError
from symkernel.exact.case import ImpreciseError
from symkernel.exact.elimination import rank
from symkernel.exact.matrix import from_rows
from symkernel.exact.quotient import ONE, Scalar
from symkernel.exact.scalars import divide, is_zero
from symkernel.render.document import Chain, Document, Step, Table
from symkernel.render.ledger import Ledger, pulled_out
from symkernel.spaces.function import Function
from symkernel.spaces.kernel import Kernel
from symkernel.spaces.operators import as_vector
from symkernel.spaces.trees import combination, point_tree, signed_sum
from symkernel.syntax.parser import parse
from symkernel.syntax.tree import Node, call, name, number, product_of, substitute

MOST_ROWS = 14
_MOST_SECTIONS = 8
_MOST_NORMS = 8
_X = name("x")


def filled_in(text: str, **parts: Node) -> Node:
    return substitute(parse(text), parts, heads=True)


def applied(head: Node, *arguments: Node) -> Node:
    return call(head.label, *arguments) if head.kind == "name" else Node("apply", [head, *arguments])


def some_steps(count: int) -> tuple[list[int], int]:
    """The rows that a table shows, and how many it leaves out."""
    rows = list(range(1, count + 1))
    return (rows, 0) if count <= MOST_ROWS else ([*rows[: MOST_ROWS - 6], count], count - MOST_ROWS + 5)


class Quantities:
    """Writes the workings of each quantity into the document, once, and after those that it rests on."""

    def __init__(self, evaluator: ClaimEvaluator, document: Document) -> None:
        self.ledger, self.setting, self.document = Ledger(evaluator), evaluator.setting, document
        self._done: set[object] = set()
        self._normed: list[tuple[Kernel, Node]] = []

    @contextmanager
    def optional(self) -> Iterator[None]:
        """Workings that cannot be written out are left out. The verdict does not rest on them."""
        length = len(self.document.blocks)
        try:
            yield
        except (ImpreciseError, OutOfTimeError):
            raise
        except (UndecidedError, UndefinedError, LimitError):
            del self.document.blocks[length:]

    def once(self, key: object, write: Callable[[], None]) -> None:
        if key not in self._done:
            self._done.add(key)
            with self.optional():
                write()

    def explain(self, node: Node) -> None:
        """For a node with no free loop variable."""
        label, kind = node.label, self.setting.kind
        if node.kind == "item" and label in ("gamma", "d"):
            self.once("steps", self._steps)
        elif kind == "ridge" and label in ("fit", "alpha"):
            self.once("fit", self._fit)
        elif kind in ("points", "ridge", "ensemble") and label == "G":
            self.once("G", self._gram)
        elif node.kind == "item" and label == "fhat":
            for p in map(number, range(1, min(len(self.setting.kernels), _MOST_SECTIONS) + 1)):
                member = Node("item", [p], "fhat")
                self.once(member, partial(self._projection, member, Node("item", [p], "kernel"), name("f")))
        elif kind == "ensemble" and label == "fe":
            self.once("fe", self._mean)
        elif node.is_call("project"):
            self.once(node, lambda: self._projection(node, name("K"), node.children[0]))
        elif node.is_call("norm2", "inner") and len(self._normed) < _MOST_NORMS:
            self.once(node, lambda: self._inner_product(node))
        elif node.is_call("variance"):
            formula = filled_in("K(u, u) - k(u).T @ inv(G + a*I) @ k(u)", u=node.children[0])
            self.once(node, lambda: self.document.show(self.ledger.chain(node, formula)))

    def _gram(self) -> None:
        chain = self.ledger.chain(name("G"))
        self.document.say("The Gram matrix holds the kernel at each pair of points:")
        self.document.show(chain)

    def _steps(self) -> None:
        header = [parse(text) for text in ("t", "x[t]", "y[t]", "gamma[t]", "d[t]")]
        steps, left_out = some_steps(self.setting.points.height)
        rows = [[self._cell(substitute(title, {"t": number(t)})) for title in header] for t in steps]
        self.document.say(
            *(
                "At step ",
                header[0],
                ", ridge regression on the earlier points predicts ",
                header[3],
                " at ",
                header[1],
            ),
            *(", with the variance ", header[4], ":"),
            lead="The on-line steps.",
        )
        self.document.blocks.append(Table(header, rows, left_out))

    def _cell(self, node: Node) -> Node:
        if node.label == "x" and self.setting.dimension > 1:
            return self.ledger.tree(as_vector(self.ledger.value(node)))
        return self.ledger.result(node)

    def _fit(self) -> None:
        self.explain(name("G"))
        ledger, size = self.ledger, self.setting.points.height
        chains = []
        if size <= _MOST_SECTIONS and not is_zero(self.setting.ridge):
            weights = parse("inv(G + a*I) @ Y")
            if ledger.is_exact:
                ledger.require_equal(parse("alpha[:]"), weights)
            chains.append(Chain(name("alpha"), [Step("==", weights), *ledger.chain(weights).steps]))
        with self.optional():
            chains.append(
                ledger.chain(name("fit"), *[parse("sum(alpha[t] * K(x, x[t]) for t in steps)")] * len(chains))
            )
        if chains:
            self.document.say("It combines the sections at the points:", lead="The fit.")
            self.document.show(*chains)

    def _sections(self, kernel: Node, weights: list[Scalar], points: list[Node]) -> Node:
        return pulled_out([(weight, [applied(kernel, _X, point)]) for weight, point in zip(weights, points)])

    def _projection(self, node: Node, kernel: Node, function: Node) -> None:
        ledger, points = self.ledger, [point_tree(point) for point in self.setting.points.rows()]
        gram = name("G") if kernel.is_name("K") else call("gram", kernel)
        if not 0 < len(points) <= _MOST_SECTIONS or not ledger.is_exact:
            chain = ledger.chain(node)
            self.document.say("The projection of ", function, " onto the sections of ", kernel, " at the points is")
            self.document.show(chain)
            return
        values = Node("matrix", [Node("list", [applied(function, point)]) for point in points])
        weights = Node("product", [call("pinv", gram), values], ("*", "@"))
        matrices = [ledger.chain(gram), ledger.chain(call("pinv", gram)), ledger.chain(weights)]
        result = ledger.chain(node, self._sections(kernel, as_vector(ledger.value(weights)), points))
        self.document.say(
            "To project ",
            function,
            " with ",
            kernel,
            ", the pseudo-inverse of the Gram matrix turns its values into coefficients:",
        )
        self.document.show(*matrices)
        self.document.show(result)

    def _mean(self) -> None:
        members = [Node("item", [number(p)], "fhat") for p in range(1, len(self.setting.kernels) + 1)]
        self.explain(members[0])
        chain = self.ledger.chain(name("fe"), pulled_out([(w, [g]) for w, g in zip(self.setting.weights, members)]))
        self.document.say("The ensemble is the weighted mean of its members:")
        self.document.show(chain)

    def _inner_product(self, node: Node) -> None:
        """Expand the first function in sections. The reproducing property then needs only values of the second."""
        ledger, count = self.ledger, 1 if node.label == "norm2" else 2
        first, second = node.children[0], node.children[count - 1]
        kernel_name = node.children[count] if len(node.children) > count else name("K")
        kernel, function = ledger.value(kernel_name), ledger.evaluator.function(ledger.value(first))
        space = self.setting.space(kernel)
        if not ledger.is_exact or (formula := ledger.tree(function)) == number(0):
            return
        if count == 1 and (kernel, ledger.tree(function.scaled(-ONE))) in self._normed:
            return  # the norm of its negative is worked already
        self._normed.append((kernel, formula))
        rows = self._spanning_points(kernel, function)
        if rows is None:
            self.document.show(ledger.chain(first), self._by_coefficients(node, kernel))
            return
        weights, points = (
            space.in_sections(function, from_rows(rows, kernel.dimension)).entries,
            list(map(point_tree, rows)),
        )
        expansion = self._sections(kernel_name, weights, points)
        ledger.require_equal(first, expansion)
        written = ledger.chain(first)
        values = [
            ledger.tree(ledger.evaluator.function(ledger.value(second)).at(from_rows([row], kernel.dimension)).at(0))
            for row in rows
        ]
        reproduced = pulled_out([(weight, [value]) for weight, value in zip(weights, values)])
        if len(self._normed) == 1:
            rule = filled_in("inner(g, K(x, u)) == g(u)")
            self.document.say(
                "A function is expanded in sections of the kernel, and then ",
                rule,
                " gives its inner products.",
                lead="Norms.",
            )
        self.document.show(
            Chain(first, [*written.steps, *([Step("==", expansion)] if expansion != first else [])]),
            ledger.chain(node, reproduced),
        )

    def _spanning_points(self, kernel: Kernel, function: Function) -> list[list[Scalar]] | None:
        """Few simple points whose sections span the function."""
        if kernel.expansion() is None:
            own = [row for basis, _ in function.parts for row in getattr(basis, "points", from_rows([], 1)).rows()]
            return own if len(own) <= _MOST_SECTIONS else None
        size, rows = self.setting.space(kernel).dimension, list[list[Scalar]]()
        if size > _MOST_SECTIONS:
            return None
        for point in sorted(
            islice(kernel.samples(), 60), key=lambda p: (min(p) < 0 or any(v.q > 1 for v in p), max(map(abs, p)))
        ):
            if len(rows) < size and rank(kernel.gram(from_rows([*rows, point], kernel.dimension))) > len(rows):
                rows.append(point)
        return rows if len(rows) == size else None

    def _by_coefficients(self, node: Node, kernel: Kernel) -> Chain:
        """For a kernel that is diagonal in monomials: the squared coefficients, each over the kernel's own."""
        expansion, function = kernel.expansion(), self.ledger.evaluator.function(self.ledger.value(node.children[0]))
        found = function.in_monomials()
        if node.label != "norm2" or not found or not expansion or not hasattr(expansion.sigma, "values"):
            return self.ledger.chain(node)
        weights = dict(zip(expansion.basis.exponents, expansion.sigma.diagonal()))  # type: ignore[attr-defined]
        terms = [
            product_of(
                [self.ledger.tree(divide(ONE, weights[key])), Node("power", [combination([(c, [])]), number(2)])]
            )
            for key, c in zip(found[0].exponents, found[1].entries)
            if not is_zero(c)
        ]
        return self.ledger.chain(node, (signed_sum([(False, term) for term in terms]), "monomials are orthogonal"))
