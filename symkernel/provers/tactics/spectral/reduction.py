"""A statement about functions of one symmetric matrix, from the same statement about any one eigenvalue."""

from __future__ import annotations

from collections.abc import Iterator

from symkernel.checker.binding import substituted, sum_
from symkernel.checker.expressions import Expr, identity, of_monomial, of_word
from symkernel.checker.facts import Statement
from symkernel.checker.letters import eigenvectors, end, unit
from symkernel.checker.nodes import Letter
from symkernel.provers.algebra.evident import scaled, unity
from symkernel.provers.algebra.knowledge import Effort, Knowledge, restated, times
from symkernel.provers.algebra.shapes import weight
from symkernel.provers.derived import Derived, by
from symkernel.provers.tactics.determinants.laws import matrices_in, matrix_in
from symkernel.provers.tactics.determinants.logarithms import argument_of
from symkernel.provers.tactics.scalars.steps import UNITY, ZERO
from symkernel.provers.tactics.spectral.eigenbasis import Eigenbasis
from symkernel.provers.tactics.spectral.matrices import with_eigenvalues
from symkernel.provers.tactics.spectral.products import as_product, as_sum_of_logarithms
from symkernel.provers.tactics.sums.inside import deep_letters, rewritten_by

# A term that has several of these is summed over the first.
_SUMMED = ("sum", "function", "closed", "trace", "dimension")


def from_eigenvalue(knowledge: Knowledge, statement: Statement, basis: Eigenbasis, sign: Derived) -> Derived:
    """The matrix is the sum of f u u* over the eigenvectors u. The `sign` says that f is 0, or is not negative."""
    u, relation = basis.vector, "==" if sign.relation == "==" else ">="
    part = times(u, sign, u.T) if relation == "==" else scaled(sign, by("square", u.T, unity(UNITY)))
    term = basis.knowledge.follows(Statement(statement.expr * u * u.T, relation), [part])
    weak = Statement(statement.left, relation, statement.right)
    return knowledge.follows(weak, [basis.summed(term)], "the spectral theorem")


def _regular(knowledge: Knowledge, matrix: Expr, basis: Eigenbasis, value: Expr) -> Derived:
    """The inverse is the sum of u u* / f."""
    u = basis.vector
    term = basis.unnamed(unit(value)) ** -1 * u * u.T
    undone = basis.summed(basis.knowledge.follows(Statement(matrix * term, "==", u * u.T)))
    other = sum_(basis.at, end(u.rows), term)
    product = knowledge.follows(Statement(matrix * other, "==", identity(u.rows)), [undone])
    return by("invertible", matrix, other, product, reason="no eigenvalue is 0")


def _of_operators(knowledge: Knowledge, statement: Statement, basis: Eigenbasis) -> Derived | None:
    form, space = knowledge.normal(statement.expr), basis.at.space
    if form.rows is not space or form.columns is not space or (value := basis.factor(form)) is None:
        return None
    if (sign := basis.knowledge.prove(Statement(value, statement.relation))) is None:
        return None
    if statement.relation in ("==", ">="):
        return from_eigenvalue(knowledge, statement, basis, sign)
    basis.knowledge.learn(sign)
    regular = _regular(knowledge, statement.expr, basis, value)
    if statement.relation == "!=":
        return regular
    return by("definite", from_eigenvalue(knowledge, statement, basis, sign), regular)


def _cuts(basis: Eigenbasis, atom: Letter) -> Iterator[Expr]:
    """The word with u u* put in, at each place where it passes through the matrix's space."""
    word, u = atom.args[0], basis.vector
    for k in (k for k, letter in enumerate(word) if letter.rows is u.rows):
        left, right = of_word(word[:k], u.rows), of_word(word[k:], u.rows)
        yield u.T * right * left * u if atom.kind == "trace" else (left * u) * (u.T * right)


def _summand(basis: Eigenbasis, atom: Letter) -> tuple[Expr, list[Derived]] | None:
    """A number whose sum over the eigenvectors is the atom, and the equations that show this."""
    at = basis.at
    if atom.kind == "dimension":
        return (UNITY, []) if atom.args[0] is at.space else None
    if atom.kind == "sum":
        return (substituted(atom.args[2], {atom.args[0]: at}), []) if atom.args[1] is end(at.space) else None
    if atom.kind != "function":

        def size(term: Expr) -> int:
            return sum(map(weight, (x for x in basis.knowledge.normal(term).letters if x.kind == "closed")))

        best = min(_cuts(basis, atom), key=size, default=None)
        return None if best is None else (best, [])
    if not (value := argument_of(atom)) or (matrix := matrix_in(value.letter)) is None:
        return None
    if (found := as_sum_of_logarithms(basis, matrix)) is None:
        return None
    return found[1], [found[0]]


def _of_numbers(knowledge: Knowledge, statement: Statement, basis: Eigenbasis) -> Derived | None:
    """Traces, quadratic forms and logarithms of determinants are sums over the eigenvectors."""
    body, rest, equations = ZERO, ZERO, list[Derived]()
    summands: dict[Letter, tuple[Expr, list[Derived]] | None] = {}
    for (monomial, _), c in knowledge.normal(statement.expr).terms.items():
        for atom in (atom for kind in _SUMMED for atom, _ in monomial if atom.kind == kind):
            summands[atom] = summands[atom] if atom in summands else _summand(basis, atom)
            if found := summands[atom]:
                outer = of_monomial(tuple((x, k - (x is atom)) for x, k in monomial if (x, k) != (atom, 1)), c)
                body, equations = body + outer * found[0], [*equations, *(times(outer, own) for own in found[1])]
                break
        else:
            rest += of_monomial(monomial, c)
    relation = "==" if statement.relation == "==" else ">="
    if (
        not any(summands.values())
        or statement.relation == "!="
        or not _is_reduced(basis, form := basis.knowledge.normal(body))
    ):
        return None
    if (other := knowledge.prove(Statement(rest, statement.relation), Effort.SIDE)) is None:
        return None
    if (fact := basis.knowledge.prove(Statement(form, relation))) is None:
        return None
    term = basis.knowledge.follows(Statement(body, relation), [fact])
    return knowledge.follows(statement, [basis.summed(term), *equations, other], "the spectral theorem")


def _is_reduced(basis: Eigenbasis, form: Expr) -> bool:
    """Whether the eigenvector shows only in the coordinates of vectors, and no inverse is left beside it."""
    words = [own.args[0] for own in form.letters if own.kind == "closed" and basis.at in own.free]
    turn = eigenvectors(basis.matrix).letters[0]
    return all(sum(x in (turn, turn.T) for x in word) == 1 and all(x.kind != "inverse" for x in word) for word in words)


def _of_determinants(knowledge: Knowledge, statement: Statement, basis: Eigenbasis) -> Derived | None:
    """Each determinant becomes a product, if the statement has products over the eigenvalues."""
    if not with_eigenvalues(statement.expr) or not any(own.kind == "product" for own in deep_letters(statement.expr)):
        return None
    if not (found := [pair[0] for own in matrices_in(statement.expr) if (pair := as_product(basis, own))]):
        return None
    aside = knowledge.fork()
    aside.notes["diagonalised"] = True
    rest = rewritten_by(statement.expr, found, "the spectral theorem")
    fact = aside.prove(Statement(rest.right, statement.relation))
    return fact and restated(statement, rest, fact)


def reduced(knowledge: Knowledge, statement: Statement, basis: Eigenbasis) -> Derived | None:
    if not statement.expr.is_number:
        return _of_operators(knowledge, statement, basis)
    return _of_determinants(knowledge, statement, basis) or _of_numbers(knowledge, statement, basis)
