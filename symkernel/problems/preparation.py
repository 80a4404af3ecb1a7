"""From a claim and a problem to a goal. This is where a claim's text is read."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import partial

from symkernel.errors import InputError, abridged, suggestion
from symkernel.language.arguments import highest_coordinate, symbols_in, takes_whole_point
from symkernel.language.building import conjuncts, size_named_by, whole_literal
from symkernel.language.context import (
    INPUT_DIM,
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
from symkernel.language.declarations import declared, space_text
from symkernel.language.dependence import require_no_hidden_dependence
from symkernel.language.elaboration import Elaborator, check_sizes
from symkernel.language.formulas import Formula, require_no_circle
from symkernel.language.operators import COMPARE
from symkernel.language.renumbering import require_one_meaning
from symkernel.language.scope import Scope
from symkernel.language.sizes import Sizes
from symkernel.language.sorts import NUMBER, RIDGE_ROWS
from symkernel.language.substitution import free_in, substitute
from symkernel.language.terms import Term, Variable
from symkernel.problems import givens, names
from symkernel.problems.catalogue import theorems
from symkernel.problems.claim import Claim
from symkernel.problems.consistency import ENSEMBLE_PARTS
from symkernel.problems.dimension import further_kernels, inferred_inputs
from symkernel.problems.entries import about
from symkernel.problems.goal import Goal
from symkernel.problems.hypotheses import all_hypotheses
from symkernel.problems.problem import Problem
from symkernel.problems.theorem import Theorem
from symkernel.spaces.setting import OpenDimensionError, formulas_in

_NO_KERNEL = "there is no kernel. Give kernel, features or gram; or use search or prove, which vary it."
_OF_THE_DATA_ALONE = {"T", "steps", "x[]", "X", "y[]", "Y", "a"}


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
    for other in claims[1:]:
        require_no_circle({**problem.let, **other.macros})
    shared = names.assumed_and_claimed(claims, problem)
    read = partial(_goal, claims, problem, is_open=is_open, is_statement=is_statement)
    # A name such as d is a symbol in `d > 0`, and a word in `sum(d) > 0`.
    doubtful = names.giving_way(shared) - {*symbols, *problem.data_symbols, *problem.values}
    if doubtful and problem.sizes.get("T") == 1:
        # With one point a column is a number too, so the word must also fit where the number of points is open.
        try:
            read(set(symbols), shared - doubtful, is_for_any_count=True)
        except InputError:
            with suppress(InputError):
                return read({*symbols, *doubtful}, shared)
    try:
        goal = read(set(symbols), shared - doubtful)
    except InputError:
        if doubtful:
            with suppress(InputError):
                return read({*symbols, *doubtful}, shared)
        raise
    comparisons = [part for own in goal.hypotheses if doubtful for part in own.term.walk() if part.word is COMPARE]
    compared = {name for name in doubtful for part in comparisons if any(side.is_word(name) for side in part.parts)}
    return read({*symbols, *compared}, shared - doubtful) if compared else goal


def _goal(
    claims: Sequence[Claim],
    problem: Problem,
    symbols: set[str],
    shared: set[str],
    *,
    is_open: bool,
    is_statement: bool,
    is_for_any_count: bool = False,
) -> Goal:
    """The goal of the first claim. The `shared` names are symbols too, unless they are words of its problem.

    With `is_for_any_count`, the shapes must fit whatever the number of points.
    """
    claim, context = claims[0], _declarations(claims[0], problem, symbols, shared, is_open=is_open)
    sizes = _sizes_of(context)
    if is_for_any_count:
        del sizes.known["T"]
    context = givens.with_fixed_givens(context, problem, sizes)
    users, own = elaborators(claim, problem, context, sizes)
    context = givens.with_spaces(context, problem, users)
    with about("assume"):
        stated = [_hypothesis(users, text) for text in problem.assume]
    place = f"claim {abridged(claim.text)!r}"
    with about(place if isinstance(claim, Theorem) else "assume"):
        stated += [_hypothesis(own, text) for text in claim.hypotheses]
    with about(place) if is_statement else nullcontext():
        conclusion = own.statement(claim.statement) if is_statement else own.term(claim.statement)
        require_one_meaning(conclusion)
    terms = [conclusion, *(hypothesis.term for hypothesis in stated)]
    for term in terms:
        require_no_hidden_dependence(term, context)
    _require_values_of_symbols(claims, problem, context)
    context = _in_use(context, problem, terms, sizes)
    if not is_open:
        _require_what_is_used(context, terms)
    numbers = [variable for variable in context.named.values() if variable.sort == NUMBER]
    values = {variable: context[variable] for variable in numbers if not context.is_open(variable)}
    stated = [hypothesis._replace(term=substitute(hypothesis.term, values)) for hypothesis in stated]
    spaces = {k: d._replace(space=substitute(d.space, values)) for k, d in context.declarations.items() if d.space}
    context = replace(context, declarations={**context.declarations, **spaces})
    context = context.with_values({own: substitute(context[own], values) for own in spaces if context[own]})
    macros = {name: substitute(term, values) for name, term in _macros_of(claim, own).items()}
    least = context.sizes.get(INPUT_DIM.name) or max(sizes.least_inputs, 1)
    given = {**problem.given, **({} if isinstance(claim, Theorem) else claim.given)}
    fresh = dict.fromkeys([*given, *givens.size_names(given)], "given")
    names.require_fresh_names(problem, context, least, fresh | dict.fromkeys([*problem.let, *claim.macros], "let"))
    goal = Goal(claim, problem, context, substitute(conclusion, values), macros, least).assuming(stated)
    return goal.assuming(all_hypotheses(goal, is_open=is_open))


def _sizes_of(context: Context) -> Sizes:
    sizes = Sizes(context.sizes, highest_coordinate(formulas_in(context)))
    sizes.known[RIDGE_ROWS] = "T" if context.has_ridge_for_each_point else 1
    return sizes


def context_of(claim: Claim, problem: Problem) -> Context:
    """All that the problem declares, whether or not the claim uses it, with the open parts that its words need."""
    context = _declarations(claim, problem, set(), set(), is_open=True)
    return givens.with_fixed_givens(context, problem, _sizes_of(context))


def users_elaborator(problem: Problem, context: Context) -> Elaborator:
    """It reads further formulas as a claim about this problem would be read."""
    return Elaborator(Scope(context, macros=problem.let), _sizes_of(context))


def require_complete(problem: Problem) -> None:
    """Refuse a problem that has a part without the one that it goes with."""
    if POINTS not in problem and (OUTCOMES in problem or TARGET in problem):
        raise InputError("points: none are given. Give points or data; or use search or prove, which vary them.")
    if KERNELS not in problem and any(part in problem for part in ENSEMBLE_PARTS):
        raise InputError(_NO_KERNEL)
    if problem.context.is_open(WEIGHTS):
        raise InputError('weights: "any" is for search and prove. Give numbers or symbols that sum to 1.')


def _require_what_is_used(context: Context, terms: Sequence[Term]) -> None:
    """Refuse a claim that speaks of a kernel where there is none, or that leaves open what no symbol can stand for."""
    words = {word.key for term in terms for word in term.words if word.needs in PARTS}
    is_of_functions = (part.sort.is_function or part.sort.kind == "kernel" for own in terms for part in own.walk())
    is_of_points = any(own.kind in givens.KINDS_WITH_A_KERNEL for own in context.declarations.values())
    if not context.sources and (words - _OF_THE_DATA_ALONE or is_of_points or any(is_of_functions)):
        raise InputError(_NO_KERNEL)
    givens.require_fixed(context)
    # A setting leaves the number of inputs open only for the problem's own kernels.
    is_open = INPUT_DIM.name not in context.sizes and not any(map(takes_whole_point, formulas_in(context)))
    if is_open and any(map(takes_whole_point, further_kernels(context, terms))):
        raise OpenDimensionError


def _require_distinct_names(claim: Claim, problem: Problem) -> None:
    macros = {**problem.let, **claim.macros}
    given = set() if isinstance(claim, Theorem) else set(claim.given)
    if clashes := claim.macros.keys() & problem.let.keys() | given & problem.given.keys():
        raise InputError(f"{min(clashes)} is defined both by the claim and by the problem. Keep one of them.")
    if clashes := {*given, *problem.given, *givens.size_names({**problem.given, **claim.given})} & macros.keys():
        raise InputError(f"{min(clashes)} is both a given and a macro. Keep one of them.")
    require_no_circle(macros)


def _declarations(claim: Claim, problem: Problem, symbols: set[str], shared: set[str], *, is_open: bool) -> Context:
    """The context in which the claim is read. Its givens and their sizes are all open so far."""
    given = {**problem.given, **{own: claim.given[name] for name, own in _given_names(claim, problem).items()}}
    macros, own_names = {**problem.let, **claim.macros}, {*given, *givens.size_names(given)}
    texts = [*problem.assume, *filter(None, (space_text(declared(text)) for text in given.values()))]
    uses = names.words_in(problem, claim.uses(problem.let).union(*(t.uses(macros) for t in texts)), own_names, symbols)
    if is_open:
        context = names.with_needed_parts(problem, uses, given)
    else:
        require_complete(problem)
        context = names.with_needed_ridge(problem, uses)
    symbols = symbols | {name for name in shared | problem.values.keys() if not names.is_plain_word(name, context)}
    numbers = {name for name, text in given.items() if text == "number"}
    values = {Variable(name): problem.value_of(name) for name in sorted(symbols - own_names | numbers)}
    return givens.with_givens(context.with_values(values), given)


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
        terms[name] = Variable(own, declared(claim.given[name]).sort)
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
            if (
                isinstance(name := size_named_by(size), str)
                and name != INPUT_DIM.name
                and (whole := whole_literal(count)) is not None
            ):
                # Data of another size do not meet the hypothesis, so nothing that follows it is evaluated.
                known = elaborator.sizes.known
                known[name] = whole if known.get(name, whole) == whole else None
    return Hypothesis(str(text), term, stated=True)


def _in_use(context: Context, problem: Problem, terms: list[Term], sizes: Sizes) -> Context:
    """The context with only the claim's symbols and givens that occur, their values, and the number of inputs."""
    is_needed = problem.context.values.keys() | givens.needed_by(context, free_in(terms))
    is_needed |= context[RIDGE].free if isinstance(context[RIDGE], Term) else set()
    values = {own: value for own, value in context.values.items() if own.role == "part" or own in is_needed}
    declarations = {given: declaration for given, declaration in context.declarations.items() if given in values}
    formulas = [context[TARGET], *(values[given] for given in declarations if given.sort.kind in ("point", "function"))]
    if context[TARGET] is not None:
        with about("target"):
            check_sizes(context[TARGET], sizes)
            sizes.scalar(context[TARGET].sort, "a function is needed, not {}.")
    context = replace(context, values=values, declarations=declarations)
    inputs = inferred_inputs(context, [*terms, *filter(None, formulas)], sizes)
    return context.with_sizes(**({INPUT_DIM.name: inputs} if inputs else {}))


def _require_values_of_symbols(claims: Sequence[Claim], problem: Problem, context: Context) -> None:
    """A value for a name that nothing uses is most likely a slip."""
    if not problem.values:
        return
    known = {name for claim in claims for found in claim.names(problem.let) for name in found}
    known = known.union(*(text.names(problem.let) for text in (*problem.assume, *problem.let.values())))
    known = {name for name in known if not names.is_plain_word(name, context)} | {*problem.given, *claims[0].given}
    known |= givens.size_names({**problem.given, **claims[0].given})
    known |= problem.context.named.keys() | (symbols_in(context[RIDGE]) if isinstance(context[RIDGE], Term) else set())
    for name in problem.values.keys() - known:
        raise InputError(f"values: {name} is not a symbol of this problem.{suggestion(name, known)}")
