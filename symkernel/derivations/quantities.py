"""Where the named quantities come from: projections, the on-line steps, the batch fit. Each is worked once."""

from __future__ import annotations

from functools import partial

from symkernel.derivations.builder import DocumentBuilder, some_steps
from symkernel.evaluation.operators import as_vector
from symkernel.exact.numbers.quotient import Scalar
from symkernel.exact.numbers.scalars import is_zero
from symkernel.language.arguments import sides
from symkernel.language.building import applied, number, word
from symkernel.language.context import OUTCOMES
from symkernel.language.definitions import filled
from symkernel.language.operators import APPLY, PRODUCT
from symkernel.language.sorts import NUMBER, Sort
from symkernel.language.substitution import bound_variable, substitute
from symkernel.language.terms import Applied, Term, Variable
from symkernel.language.words import word_named
from symkernel.spaces.formulas import point_term, section_term
from symkernel.typeset.document import Chain, Step, Table, equation
from symkernel.typeset.forms import as_function, is_rounded, length, matrix

MOST_SECTIONS = 8
_STEP = bound_variable("t", NUMBER)
_LONGEST_DECIMAL, _LONGEST_CELL, _LONGEST_FIT = 14, 60, 400
_MOST_ROWS_OF_GRAM = 5


def explain(builder: DocumentBuilder, term: Term) -> None:
    """Write the workings of the term's own word, if it has any. The term has no free loop variable."""
    if term.is_word("gamma[]", "d[]", "gamma", "d"):
        builder.once("steps", partial(_steps, builder))
    elif term.is_word("fit", "alpha[]", "alpha"):
        explain(builder, word("G"))
        builder.once("fit", partial(_fit, builder))
    elif term.is_word("G"):
        builder.once("G", partial(_gram, builder))
    elif term.is_word("fhat[]"):
        for p in map(number, range(1, min(len(builder.setting.kernels), MOST_SECTIONS) + 1)):
            member = word("fhat[]", p)
            builder.once(member, partial(_projection, builder, member, word("kernel[]", p), word("f")))
    elif term.is_word("fe"):
        explain(builder, word("fhat[]", number(1)))
        builder.once("fe", partial(_mean, builder))
    elif term.is_word("project"):
        builder.once(term, partial(_projection, builder, term, word("K"), term.parts[0]))
    elif term.is_word("projection"):
        builder.once(term, lambda: builder.show(builder.ledger.chain(term)))
    elif term.word is APPLY and term.parts[0].is_word("variance", "covariance") and not term.sort.is_function:
        builder.once(term, partial(_covariance, builder, term))


def has_ridge(builder: DocumentBuilder) -> bool:
    """False at ridge 0, where the fit is a limit and the system may have no inverse."""
    return builder.setting.has_ridge_column or not is_zero(builder.ledger.value(word("a")))


def _system(builder: DocumentBuilder) -> Term:
    """The Gram matrix with the ridge on its diagonal. A ridge that follows T is written as its value here."""
    context, ledger = builder.setting.context, builder.ledger
    if builder.setting.has_ridge_column:
        return filled("G + diag(c)", c=Applied(word_named("a"), sort=Sort("matrix", "T", 1)))
    if context.has_ridge_that_follows_the_size and not is_rounded(value := ledger.exact_term(ledger.value(word("a")))):
        return filled("G + c*I", c=value)
    return filled("G + a*I")


def _covariance(builder: DocumentBuilder, term: Term) -> None:
    """For `variance(u)` or `covariance(u, v)`, at points or on lists of them."""
    head, *points = term.parts
    has_lists = any(point.sort.is_points for point in points)
    formulas = []
    if len(points) == 2 if head.is_word("covariance") else len(points) == 1 and not has_lists:
        text = "K(u, v) - K(u, X) @ inv(M) @ K(X, v)" if has_lists else "K(u, v) - k(u).T @ inv(M) @ k(v)"
        formulas = [filled(text, u=points[0], v=points[-1], M=_system(builder))]
    builder.show(builder.ledger.chain(term, *(formulas if has_ridge(builder) else [])))


def sections(builder: DocumentBuilder, kernel: Term, weights: list[Scalar], points: list[Term]) -> Term:
    return builder.ledger.combination(
        [(weight, [section_term(kernel, point)]) for weight, point in zip(weights, points)]
    )


def _gram(builder: DocumentBuilder) -> None:
    chain = builder.ledger.chain(word("G"))
    builder.document.say("The Gram matrix holds the kernel at each pair of points:")
    builder.show(chain)


def _steps(builder: DocumentBuilder) -> None:
    steps, left_out = some_steps(builder.setting.points.height)
    if not steps:
        return
    point, outcome, prediction, variance = (word(key, _STEP) for key in ("x[]", "y[]", "gamma[]", "d[]"))
    has_outcomes = OUTCOMES in builder.setting.context
    header = [_STEP, prediction, variance] if has_outcomes else [_STEP, variance]
    rows = _rows(builder, header, steps)
    # The points and outcomes are among the data already, so they are repeated only where there is room.
    if max(length(cell) for row in rows for cell in row) <= _LONGEST_CELL:
        header[1:1] = [point] * (builder.setting.dimension == 1) + [outcome] * has_outcomes
        rows = _rows(builder, header, steps)
    is_in_decimals = any(is_rounded(cell) for row in rows for cell in row)
    if is_in_decimals and len(steps) <= _MOST_ROWS_OF_GRAM:
        explain(builder, word("G"))  # Decimals do not show what they were computed from.
    found: list[str | Term] = [" has the variance ", variance, " at ", point]
    if has_outcomes:
        found = [" predicts ", prediction, " at ", point, ", with the variance ", variance]
    opening = ("At step ", _STEP, ", ridge regression on the earlier points")
    builder.document.say(
        *opening, *found, ". The long decimals are rounded:" if is_in_decimals else ":", lead="The on-line steps."
    )
    builder.document.blocks.append(Table(header, rows, left_out))


def _rows(builder: DocumentBuilder, header: list[Term], steps: list[int]) -> list[list[Term]]:
    return list(map(list, zip(*(column(builder, title, _STEP, steps) for title in header))))


def column(builder: DocumentBuilder, title: Term, index: Variable, steps: list[int]) -> list[Term]:
    """The cells under a title. Data are never rounded, and results are rounded alike."""
    ledger, terms = builder.ledger, [substitute(title, {index: number(step)}) for step in steps]
    values = list(map(ledger.value, terms))
    is_data = title.is_word("x[]", "y[]")
    cells = list(map(ledger.exact_term, values) if is_data else ledger.term_of(values).parts)
    for term, cell in zip(terms, cells):
        ledger.require_value(term, cell)
        builder.note(equation(term, cell))
    return cells


def add_column(builder: DocumentBuilder, title: Term, index: Variable, cells: list[Term]) -> bool:
    """Put a column into the table of the on-line steps, if the page has just given it and it has room."""
    last = builder.document.blocks[-1] if builder.document.blocks else None
    if not isinstance(last, Table) or last.header[0] != _STEP or not last.header[-1].is_word("d[]"):
        return False
    if len(last.rows) != len(cells) or any(part.name == _STEP.name for part in title.free - {index}):
        return False
    if max(length(cell) for row in (cells, *last.rows) for cell in row) > _LONGEST_DECIMAL:
        return False
    rows = [[*row, cell] for row, cell in zip(last.rows, cells)]
    builder.document.blocks[-1] = Table([*last.header, substitute(title, {index: _STEP})], rows, last.left_out)
    return True


def _fit(builder: DocumentBuilder) -> None:
    ledger, fit = builder.ledger, word("fit")
    chains, formulas = [], []
    if 0 < builder.setting.points.height <= MOST_SECTIONS and has_ridge(builder):
        coefficients = filled("inv(M) @ Y", M=_system(builder))
        ledger.require_definition(filled("alpha[:]"), coefficients)
        solved = ledger.chain(coefficients)
        values = [step for step in solved.steps if length(step.term) <= _LONGEST_FIT]
        chains.append(Chain(filled("alpha[:]"), [Step("==", coefficients), *values]))
        formulas.append(filled("sum(alpha[t] * K(x, x[t]) for t in steps)"))
        builder.note(solved)
    with builder.optional():
        chain = ledger.chain(fit, *formulas)
        if length(chain.steps[-1].term) <= _LONGEST_FIT:
            chains.append(chain)
    if chains:
        builder.document.say("It combines the sections of the kernel at the points:", lead="The fit.")
        builder.show(*chains)


def _projection(builder: DocumentBuilder, term: Term, kernel: Term, function: Term) -> None:
    ledger = builder.ledger
    if not 0 < builder.setting.points.height <= MOST_SECTIONS or not ledger.is_exact:
        chain = ledger.chain(term)
        builder.document.say("The projection of ", function, " onto the sections of ", kernel, " at the points is")
        builder.show(chain)
        return
    points = [point_term(point) for point in builder.setting.points.rows()]
    gram = word("G") if kernel.is_word("K") else word("gram", kernel)
    inverse = word("pinv", gram)
    values = [applied(as_function(function), point) for point in points]
    if sides(function) or not function.sort.is_function:  # (1 + x)(2) reads as a product.
        values = list(map(ledger.exact_term, map(ledger.value, values)))
    weights = Applied(PRODUCT, [inverse, matrix([[value] for value in values])], "*@")
    matrices = [ledger.chain(gram), ledger.chain(inverse), ledger.chain(weights)]
    result = ledger.chain(term, sections(builder, kernel, as_vector(ledger.value(weights)), points))
    if builder.is_new("projections"):
        builder.document.say(
            "The pseudo-inverse of the Gram matrix turns the values at the points into coefficients of sections:",
            lead="Projections.",
        )
    if kernel.is_word("K"):
        builder.done.add("G")
    builder.show(*matrices, result, apart=True)


def _mean(builder: DocumentBuilder) -> None:
    members = [(weight, [word("fhat[]", number(p))]) for p, weight in enumerate(builder.setting.weights, start=1)]
    chain = builder.ledger.chain(
        word("fe"), *([builder.ledger.combination(members)] if builder.ledger.is_exact else [])
    )
    builder.document.say("The ensemble is the weighted mean of its members:")
    builder.show(chain)
