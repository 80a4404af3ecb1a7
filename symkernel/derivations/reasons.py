"""Why a formula is a kernel: its features if it is a short polynomial, and otherwise the rules that build it."""

from __future__ import annotations

import re

from flint import fmpq

from symkernel.derivations.builder import DocumentBuilder
from symkernel.errors import SymkernelError
from symkernel.evaluation.function import Function, Monomials
from symkernel.exact.matrices.matrix import Matrix, column
from symkernel.exact.numbers.quotient import Scalar
from symkernel.exact.numbers.scalars import divide, is_zero
from symkernel.language.arguments import X, Y, coordinates, swapped
from symkernel.language.building import applied, difference, number, related
from symkernel.language.definitions import filled
from symkernel.language.operators import KERNEL_OF
from symkernel.language.sorts import MIXED, NUMBER
from symkernel.language.substitution import bound_variable, replaced
from symkernel.language.terms import Term, Variable
from symkernel.language.words import VOCABULARY
from symkernel.spaces.constants import combination, scalar_term
from symkernel.spaces.expansion import expand, extent
from symkernel.spaces.formulas import function_term
from symkernel.spaces.kernel import FormulaKernel, Kernel
from symkernel.spaces.rules.shapes import KernelDomain, Reason
from symkernel.spaces.rules.theorems import ELEMENTARY
from symkernel.typeset.document import Document, equation, in_words

_MOST_MONOMIALS, _MOST_TERMS, _MOST_RULES = 10, 400, 40
# Within the words of a rule, a formula is made of calls, single letters and whole numbers.
_ATOM = r"(?:\b\w+\([^()]*\)|\b[b-zA-Z]\b|\b\d+\b)"
_FORMULA = re.compile(rf"({_ATOM}(?:\s*(?:[-+*/^]|[<>=]=?)\s*{_ATOM})*)")


def write_reasons(builder: DocumentBuilder, subject: Term) -> None:
    """For a subject that the verdict has found to be a kernel."""
    kernel, document = builder.ledger.value(subject), builder.document
    if not isinstance(kernel, Kernel):
        return
    value = applied(subject, X, Y)
    if isinstance(kernel, FormulaKernel):
        # The data give the formula of a kernel that has a name.
        is_named = not subject.parts or subject.is_word("kernel[]")
        forms = [value] if is_named else [kernel.formula] if subject.word is KERNEL_OF else [value, kernel.formula]
        if _write_features(builder, kernel, kernel.formula, forms):
            return
        if forms[1:]:
            document.show(equation(*forms))
    if (reason := kernel.reason) is None:
        document.say("No one chain of rules covers every value of the symbols. The verdict takes them case by case.")
        return
    steps = list(dict.fromkeys(_premises_first(reason)))
    if len(steps) > _MOST_RULES:
        document.say(f"It is built in {len(steps):,} steps, of which the last is this: ", *rule_parts(reason.rule), ".")
        _write_theorems(document, reason)
        return
    if steps[1:]:
        document.say("Each line follows by a rule from the lines that it cites.")
    for place, step in enumerate(steps, start=1):
        formula = step.formula or (value if step is reason else None)
        cited = sorted({steps.index(premise) + 1 for premise in step.premises})
        _write_rule(document, step.rule, formula, cited, f"{place}." if steps[1:] else "")
        if isinstance(kernel, FormulaKernel) and step.formula and not step.premises and step is not reason:
            _write_features(builder, kernel, step.formula, [step.formula], fewest=2)
    _write_theorems(document, reason)


def _write_theorems(document: Document, reason: Reason) -> None:
    """What is elementary is said in full by the lines themselves."""
    for theorem in reason.theorems():
        if theorem.source != ELEMENTARY:
            pieces = enumerate(theorem.statement.split("`"))
            words = [_read(own) if place % 2 else own for place, own in pieces if own]
            document.say(*words, ".", lead=f"{theorem.name[0].upper()}{theorem.name[1:]} ({theorem.source}).")


def _premises_first(reason: Reason) -> list[Reason]:
    return [*(own for premise in dict.fromkeys(reason.premises) for own in _premises_first(premise)), reason]


def _write_rule(document: Document, rule: str, formula: Term | None, cited: list[int], lead: str) -> None:
    """A rule is a noun phrase, or else a whole clause."""
    words = rule_parts(rule if formula else rule[:1].upper() + rule[1:])
    is_clause = bool(re.search(r"\b(is|are)\b", re.split(r",|\b(?:that|which|whose)\b", rule)[0]))
    opening: list[str | Term] = [formula, " is a kernel, since " if is_clause else " is "] if formula else []
    lines = [f", by line{'s' * (len(cited) > 1)} ", *in_words([[str(k)] for k in cited])] if cited else []
    document.say(*opening, *words, *lines, ".", lead=lead)


def rule_parts(rule: str) -> list[str | Term]:
    """The words of a rule, with the formulas among them as terms."""
    pieces = _FORMULA.split(rule)
    return [_read(own) if place % 2 and not own.isdigit() else own for place, own in enumerate(pieces) if own]


def _read(text: str) -> str | Term:
    """Its letters are the rule's own, but for the two arguments. What cannot be read stays text."""
    letters = set(re.findall(r"\b[a-zA-Z]\b", text))
    names = {own: bound_variable(own, MIXED if f"{own}(" in text else NUMBER) for own in letters}
    if any(own not in VOCABULARY and own not in names for own in re.findall(r"(\w+)\(", text)):
        return text
    try:
        return replaced(filled(text, **names), {names[own.name]: own for own in (X, Y) if own.name in names})
    except SymkernelError:
        return text


def _write_features(
    builder: DocumentBuilder, kernel: FormulaKernel, formula: Term, forms: list[Term], fewest: int = 1
) -> bool:
    """The polynomial as a sum of c*g(x)*g(y) with c >= 0, which is multiplied out again. False if it is not shown."""
    ledger, size = builder.ledger, extent(formula, kernel.dimension)
    if not ledger.is_exact or size is None or not size.degree or size.terms > _MOST_TERMS:
        return False
    expansion = KernelDomain(kernel.domain, kernel.any_dimension).expansion(formula)
    if expansion is None or not isinstance(expansion.basis, Monomials) or expansion.sigma.height > _MOST_MONOMIALS:
        return False
    squares = _squares(expansion.sigma)
    weights = [scalar_term(weight, factored=True) for weight, _ in squares]
    if len(squares) < fewest or not all(ledger.truth(related(own, ">=", number(0))) for own in weights):
        return False
    features = [_of_argument(Function(kernel.dimension, [(expansion.basis, column(own))])) for _, own in squares]
    factors = [[] if own == number(1) else [own, swapped(own)] for own in features]
    total = combination([(weight, own) for (weight, _), own in zip(squares, factors)])
    if not all(map(is_zero, expand(difference(formula, total), kernel.domain).sigma.entries)):
        return False
    builder.document.say("Multiplying out shows that")
    builder.document.show(equation(*dict.fromkeys([*forms, total])))
    signs = [related(own, ">=", number(0)) for own, (weight, _) in zip(weights, squares) if type(weight) is not fmpq]
    ending = "a sum of squares. The features are " if features[1:] else "a square. The feature is "
    builder.document.say(
        "Each term is ",
        *rule_parts("g(x)*g(y) for a feature g, times a weight that is not negative"),
        *([", since ", *in_words([[own] for own in dict.fromkeys(signs)])] if signs else []),
        f". So each quadratic form of a Gram matrix is {ending}",
        *in_words([[own] for own in features]),
        ".",
    )
    return True


def _of_argument(function: Function) -> Term:
    """The function as a formula in a kernel's first argument."""
    arguments: dict[Term, Term] = {own: Variable(own.name, X.sort, own.role) for own in coordinates(function.dimension)}
    return replaced(function_term(function), arguments)


def _squares(sigma: Matrix) -> list[tuple[Scalar, list[Scalar]]]:
    """The pairs (c, v) with sigma the sum of c * v @ v.T, if it is semidefinite."""
    rows, found = sigma.rows(), []
    for place in range(sigma.height):
        pivot, unit = rows[place][place], [fmpq(int(k == place)) for k in range(sigma.height)]
        if all(type(own) is fmpq and not own for k, own in enumerate(rows[place]) if k != place):
            # Nothing is divided, so a weight with symbols may also be zero.
            found += [(pivot, unit)] * (type(pivot) is not fmpq or bool(pivot))
        elif not is_zero(pivot):
            vector = [divide(own, pivot) for own in rows[place]]
            rows = [[own - row[place] * ratio for own, ratio in zip(row, vector)] for row in rows]
            found.append((pivot, vector))
    return found
