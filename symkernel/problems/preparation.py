"""From a claim and a problem to a goal. This is where a claim's text is read."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import replace

from symkernel.errors import InputError, abridged, suggestion
from symkernel.language.arguments import highest_coordinate, symbols_in
from symkernel.language.building import conjuncts, whole_literal
from symkernel.language.context import (
    INPUT_DIM,
    KERNEL,
    KERNELS,
    OUTCOMES,
    PARTS,
    POINTS,
    RIDGE,
    TARGET,
    WEIGHTS,
    Context,
    Hypothesis,
)
from symkernel.language.elaboration import Elaborator, check_sizes
from symkernel.language.formulas import Formula, require_no_circle
from symkernel.language.renumbering import require_one_meaning
from symkernel.language.scope import Scope
from symkernel.language.sizes import Sizes
from symkernel.language.sorts import read_sort
from symkernel.language.substitution import free_in, substitute
from symkernel.language.terms import Term, Variable
from symkernel.language.text import text_of
from symkernel.problems import names
from symkernel.problems.catalogue import theorems
from symkernel.problems.claim import Claim
from symkernel.problems.dimension import inferred_inputs
from symkernel.problems.entries import about
from symkernel.problems.goal import Goal
from symkernel.problems.hypotheses import all_hypotheses
from symkernel.problems.problem import Problem
from symkernel.problems.reading import KERNEL_ALONE
from symkernel.problems.theorem import Theorem
from symkernel.spaces.setting import formulas_in


def prepare(
    claim: Claim,
    problem: Problem,
    *,
    others: Sequence[Claim] = (),
    is_open: bool = False,
    is_statement: bool = True,
    symbols: Iterable[str] = (),
) -> Goal:
    """The goal. Raises InputError if the claim has a name, a sort or a size that does not fit.

    `others` are the other claims of the same file. With `is_open`, the parts that the claim's words need are declared
    as open ones. What is only to be shown is no statement. `symbols` are names that the caller vouches for, though
    they are neither in the data nor assumed about.
    """
    _require_distinct_names(claim, problem)
    claims = [claim, *(other for other in others if other is not claim)]
    context = _declarations(claims, problem, set(symbols), is_open=is_open)
    sizes = Sizes(context.sizes, highest_coordinate(formulas_in(context)))
    users, own = elaborators(claim, problem, context, sizes)
    with about("assume"):
        stated = [_hypothesis(users, text) for text in problem.assume]
    place = f"claim {abridged(claim.text)!r}"
    with about(place if isinstance(claim, Theorem) else "assume"):
        stated += [_hypothesis(own, text) for text in claim.hypotheses]
    with about(place) if is_statement else nullcontext():
        conclusion = own.statement(claim.statement) if is_statement else own.term(claim.statement)
        require_one_meaning(conclusion)
    context = _in_use(context, problem, [conclusion, *(hypothesis.term for hypothesis in stated)], sizes)
    _require_values_of_symbols(claims, problem, context)
    values = {symbol: context[symbol] for symbol in context.symbols if not context.is_open(symbol)}
    stated = [hypothesis._replace(term=substitute(hypothesis.term, values)) for hypothesis in stated]
    macros = {name: substitute(term, values) for name, term in _macros_of(claim, own).items()}
    least = context.sizes.get(INPUT_DIM.name) or max(sizes.least_inputs, 1)
    declared = dict.fromkeys([*problem.given, *(() if isinstance(claim, Theorem) else claim.given)], "given")
    names.require_fresh_names(problem, context, least, declared | dict.fromkeys([*problem.let, *claim.macros], "let"))
    goal = Goal(claim, problem, context, substitute(conclusion, values), macros, least).assuming(stated)
    return goal.assuming(all_hypotheses(goal, is_open=is_open))


def require_complete(problem: Problem) -> None:
    """Refuse a problem that leaves a part open."""
    if KERNEL not in problem and KERNELS not in problem:
        raise InputError("there is no kernel. Give kernel, features or gram; or use search or prove, which vary it.")
    if POINTS not in problem and (OUTCOMES in problem or KERNELS in problem):
        raise InputError("points: none are given. Give points or data; or use search or prove, which vary them.")
    if KERNELS in problem and TARGET not in problem:
        raise InputError("target: an ensemble needs one, such as '1 + 2*x'.")
    if RIDGE in problem and OUTCOMES not in problem:
        raise InputError("outcomes: there is a ridge but nothing to fit. Give outcomes or data.")
    if problem.context.is_open(WEIGHTS):
        raise InputError('weights: "any" is for search and prove. Give numbers or symbols that sum to 1.')


def _require_distinct_names(claim: Claim, problem: Problem) -> None:
    macros = {**problem.let, **claim.macros}
    given = set() if isinstance(claim, Theorem) else set(claim.given)
    if clashes := claim.macros.keys() & problem.let.keys() | given & problem.given.keys():
        raise InputError(f"{min(clashes)} is defined both by the claim and by the problem. Keep one of them.")
    if clashes := {*given, *problem.given} & macros.keys():
        raise InputError(f"{min(clashes)} is both a given and a macro. Keep one of them.")
    require_no_circle(macros)


def _declarations(claims: Sequence[Claim], problem: Problem, symbols: set[str], *, is_open: bool) -> Context:
    """The context in which the first claim is read. Its givens are all open so far."""
    claim, context = claims[0], problem.context
    givens = {**problem.given, **{own: claim.given[name] for name, own in _given_names(claim, problem).items()}}
    if is_open:
        uses = claim.uses(problem.let).union(*(text.uses({**problem.let, **claim.macros}) for text in problem.assume))
        context = names.with_needed_parts(problem, uses, givens)
    else:
        require_complete(problem)
    for other in claims[1:]:
        require_no_circle({**problem.let, **other.macros})
    symbols = (symbols | names.claim_symbols(claims, problem, context)) - givens.keys()
    values = {Variable(name): problem.value_of(name) for name in sorted(symbols)}
    return context.with_values(values).with_open(Variable(name, read_sort(sort)) for name, sort in givens.items())


def _given_names(claim: Claim, problem: Problem) -> dict[str, str]:
    """What each of the claim's givens is called. A theorem's step aside for the user's names, as a witness needs."""
    if not isinstance(claim, Theorem):
        return {name: name for name in claim.given}
    taken = {*problem.context.named, *problem.let, *problem.given, *problem.values}
    taken |= {use.name for text in (*problem.assume, *claim.settings.values()) for use in text.uses(problem.let)}
    return {name: names.unused_name(name, taken) for name in claim.given}


def elaborators(
    claim: Claim, problem: Problem, context: Context, sizes: Sizes, *, folds_macros: bool = False
) -> tuple[Elaborator, Elaborator]:
    """One for the user's text, and one for the claim's. Only a theorem's constants see the user's names."""
    scope = Scope(context, macros={**problem.let, **claim.macros}, advice=tuple(theorems))
    users = Elaborator(scope, sizes, folds_macros=folds_macros)
    if not isinstance(claim, Theorem):
        return users, users
    with about(f"claim {abridged(claim.text)!r}"):
        terms = {name: users.term(text) for name, text in claim.settings.items()}
    for name, own in _given_names(claim, problem).items():
        terms[name] = Variable(own, read_sort(claim.given[name]))
    parts = Context({part: None for part in PARTS.values() if part in context}, context.sizes)
    return users, Elaborator(Scope(parts, macros=claim.let, terms=terms), sizes, folds_macros=folds_macros)


def _macros_of(claim: Claim, own: Elaborator) -> dict[str, Term]:
    constants = {name: own.scope.terms[name] for name in claim.settings} if isinstance(claim, Theorem) else {}
    return own.expansions | constants


def _hypothesis(elaborator: Elaborator, text: Formula) -> Hypothesis:
    """A hypothesis such as `T == 2` fixes that size for all that follows it."""
    term = elaborator.statement(text)
    require_one_meaning(term)
    for part in conjuncts(term):
        for size, count in (part.parts, part.parts[::-1]) if part.marks == ("==",) else ():
            if size.is_word("T", "n") and (whole := whole_literal(count)) is not None:
                # Data of another size do not meet the hypothesis, so nothing that follows it is evaluated.
                known, name = elaborator.sizes.known, text_of(size)
                known[name] = whole if known.get(name, whole) == whole else None
    return Hypothesis(str(text), term, stated=True)


def _in_use(context: Context, problem: Problem, terms: list[Term], sizes: Sizes) -> Context:
    """The context with only the claim's symbols and givens that occur, their values, and the number of inputs."""
    used, reader = free_in(terms), Elaborator(Scope(KERNEL_ALONE), sizes)
    is_needed = (
        problem.context.values.keys() | used | (context[RIDGE].free if isinstance(context[RIDGE], Term) else set())
    )
    values = {own: value for own, value in context.values.items() if own.role == "part" or own in is_needed}
    for given in context.givens:
        if given.name in problem.values:
            with about(f"values: {given.name}"):
                value = reader.term(problem.values[given.name])
                sizes.require(given.sort, value.sort, "a given")
            values |= {given: value} if given in used else {}
    formulas = [term for term in (context[TARGET], *map(values.get, context.givens)) if term is not None]
    if context[TARGET] is not None:
        with about("target"):
            check_sizes(context[TARGET], sizes)
            sizes.scalar(context[TARGET].sort, "a function is needed, not {}.")
    inputs = inferred_inputs(context, terms + formulas, sizes)
    return replace(context, values=values).with_sizes(**({INPUT_DIM.name: inputs} if inputs else {}))


def _require_values_of_symbols(claims: Sequence[Claim], problem: Problem, context: Context) -> None:
    """A value for a name that nothing uses is most likely a slip."""
    if not problem.values:
        return
    known = {name for claim in claims for found in claim.names(problem.let) for name in found}
    known = known.union(*(text.names(problem.let) for text in (*problem.assume, *problem.let.values())))
    known = {name for name in known if not names.is_plain_word(name, context)} | {*problem.given, *claims[0].given}
    known |= problem.context.named.keys() | (symbols_in(context[RIDGE]) if isinstance(context[RIDGE], Term) else set())
    for name in problem.values.keys() - known:
        raise InputError(f"values: {name} is not a symbol of this problem.{suggestion(name, known)}")
