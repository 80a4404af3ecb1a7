"""Small terms, built and taken apart. For anything longer, `definitions.filled` reads a template."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from flint import fmpq, fmpz

from symkernel.language import functions
from symkernel.language.operators import (
    AND,
    APPLY,
    COMPARE,
    EACH,
    IF,
    INDEX,
    LIST,
    NEGATIVE,
    NOT,
    OR,
    POWER,
    PRODUCT,
    SUM,
)
from symkernel.language.sorts import Size
from symkernel.language.terms import Applied, Binder, Clause, Number, Term, Variable
from symkernel.language.words import word_named


def number(value: fmpq | fmpz | int) -> Term:
    """A rational as the parser would read it, with its sign apart."""
    value = fmpq(value)
    return negative(Number(-value)) if value < 0 else Number(value)


def word(key: str, *parts: Term) -> Term:
    """The word with this key, such as "loss", "exp" or "x[]", on these arguments."""
    return Applied(word_named(key), parts)


def negative(term: Term) -> Term:
    return Applied(NEGATIVE, [term])


def sum_of(terms: Sequence[Term]) -> Term:
    return Applied(SUM, terms, "+" * len(terms)) if len(terms) > 1 else terms[0] if terms else ZERO


def difference(left: Term, right: Term) -> Term:
    return Applied(SUM, [left, right], "+-")


def product_of(factors: Sequence[Term]) -> Term:
    return Applied(PRODUCT, factors, "*" * len(factors)) if len(factors) > 1 else factors[0] if factors else ONE


def quotient(above: Term, below: Term) -> Term:
    return Applied(PRODUCT, [above, below], "*/")


def power(base: Term, exponent: Term | int) -> Term:
    """A whole exponent 1 is left out."""
    if isinstance(exponent, int):
        return base if exponent == 1 else Applied(POWER, [base, number(exponent)])
    return Applied(POWER, [base, exponent])


def list_of(items: Sequence[Term]) -> Term:
    return Applied(LIST, items)


def applied(head: Term, *points: Term) -> Term:
    """A function or a kernel at points."""
    return Applied(APPLY, [head, *points])


def indexed(head: Term, *indices: Term) -> Term:
    return Applied(INDEX, [head, *indices])


def each(body: Term, *clauses: Clause) -> Binder:
    """A comprehension. A clause is a variable with its sequence, or None with a condition."""
    return Binder(EACH, body, clauses)


def related(left: Term, relation: str, right: Term) -> Term:
    return Applied(COMPARE, [left, right], [relation])


def negation(statement: Term) -> Term:
    return Applied(NOT, [statement])


def conjunction(statements: Iterable[Term]) -> Term:
    """Each statement once. That of none is TRUE."""
    kept = list(dict.fromkeys(statement for statement in statements if statement != TRUE))
    return kept[0] if len(kept) == 1 else Applied(AND, kept)


def disjunction(*statements: Term) -> Term:
    return Applied(OR, statements)


def implication(condition: Term, result: Term) -> Term:
    return result if TRUE in (condition, result) else disjunction(negation(condition), result)


def conditional(value: Term, condition: Term, other: Term) -> Term:
    return Applied(IF, [value, condition, other])


ZERO, ONE = number(0), number(1)
TRUE, FALSE = Applied(AND), Applied(OR)


def literal(term: Term) -> fmpq | None:
    """The value of a plain number such as 2, -0.5 or 1/3."""
    if isinstance(term, Number):
        return term.value
    if term.word is NEGATIVE:
        return None if (inner := literal(term.parts[0])) is None else -inner
    if term.word is PRODUCT and term.marks == ("*", "/"):
        above, below = map(literal, term.parts)
        return above / below if above is not None and below else None
    return None


def whole_literal(term: Term) -> int | None:
    value = literal(term)
    return int(value.p) if value is not None and value.q == 1 else None


def is_scalar_product(term: Term) -> bool:
    """Whether it is a product with * and / alone."""
    return term.word is PRODUCT and "@" not in term.marks


def conjuncts(statement: Term) -> list[Term]:
    if statement.word is not AND:
        return [statement]
    return [inner for part in statement.parts for inner in conjuncts(part)]


def links(statement: Term) -> Iterator[tuple[Term, str, Term]]:
    """Each single comparison anywhere in the statement's logic."""
    if statement.word is COMPARE:
        yield from zip(statement.parts, statement.marks, statement.parts[1:])
    elif statement.word in (AND, OR, NOT, IF):
        yield from (link for part in statement.parts for link in links(part))


def folded_loop(term: Term) -> Binder | None:
    """The comprehension, if the term is a sum, product, min, max, all or any of one."""
    loop = term.parts[0] if term.word in functions.FOLDS else None
    is_alone = len(term.parts) - term.marks.count("default") == 1
    return loop if is_alone and isinstance(loop, Binder) and loop.word is EACH else None


def size_named_by(term: Term) -> Size:
    """The size that a term such as 3, T or a given's m stands for, or None if only evaluation can tell."""
    if isinstance(term, Variable) and term.role == "size":
        return term.name
    return term.word.name if term.word is not None and term.is_word("T", "n", "input_dim") else whole_literal(term)
