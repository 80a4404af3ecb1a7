"""The names that a problem and a claim declare: the parts that the claim needs, the symbols, and the givens."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from symkernel.errors import InputError
from symkernel.language.arguments import is_argument_name
from symkernel.language.context import KERNEL, KERNELS, OUTCOMES, POINTS, RIDGE, TARGET, WEIGHTS, Context
from symkernel.language.declarations import declared
from symkernel.language.formulas import Use
from symkernel.language.operators import CHANGES
from symkernel.language.words import CLAIM, VOCABULARY
from symkernel.problems.claim import Claim
from symkernel.problems.consistency import ENSEMBLE_PARTS, RIDGE_PARTS
from symkernel.problems.givens import KINDS_WITH_A_KERNEL
from symkernel.problems.problem import DEFAULT_RIDGE, Problem

_NEVER_HIDDEN = ("T", "I")


def words_in(problem: Problem, uses: Iterable[Use], own_names: Iterable[str], symbols: Iterable[str] = ()) -> list[Use]:
    """Those of the uses that are words or keywords, and that no given, size or symbol hides."""
    own_names = set(own_names)
    hidden = {*own_names, *symbols} | {*problem.data_symbols, *problem.values} - {DEFAULT_RIDGE.name}
    hiding = {"word": set(), "keyword": set(), "name": hidden}
    return [use for use in uses if use.name not in hiding.get(use.form, own_names)]


def _needs(uses: Iterable[Use], *, of_clear_words: bool = False) -> set[str | None]:
    """The parts that these uses need. A name of one letter, such as n or a, is not clear: it may be a symbol."""
    clear = [use for use in uses if not (of_clear_words and use.form == "name" and len(use.name) == 1)]
    changed = {CHANGES.get(use.name) for use in clear if use.form == "keyword"}
    return changed | {word.needs for use in clear if (word := use.word) and word.least_needs != CLAIM}


def with_needed_parts(problem: Problem, uses: Sequence[Use], given: Mapping[str, str]) -> Context:
    """The problem's context, with each part that it, the givens or these words imply declared as an open one."""
    needs, clear, context = _needs(uses), _needs(uses, of_clear_words=True), problem.context
    of_ridge, of_members = {RIDGE.name, OUTCOMES.name}, {KERNELS.name, TARGET.name}
    has_ridge = any(part in problem for part in RIDGE_PARTS) or bool(clear & of_ridge)
    has_members = any(part in problem for part in ENSEMBLE_PARTS) or bool(KERNEL not in problem and clear & of_members)
    if not (has_ridge or has_members):
        has_ridge = bool(needs & of_ridge)
        has_members = not has_ridge and KERNEL not in problem and bool(needs & of_members)
    declarations = list(map(declared, given.values()))
    has_points = has_ridge or has_members or POINTS.name in needs or any("T" in d.size_names for d in declarations)
    is_of_kernel = KERNEL.name in needs or any(own.kind in KINDS_WITH_A_KERNEL for own in declarations)
    is_of_kernel |= any(use.name == "kernel" or is_argument_name(use.name, "x") for use in uses)
    if given and not (has_points or is_of_kernel or problem.parts):
        return context
    context = context.with_open([KERNELS if has_members else KERNEL, *[POINTS] * has_points])
    if has_members and (not has_ridge or TARGET.name in clear or WEIGHTS in problem):
        context = context.with_open([TARGET])
    return _with_ridge(context.with_open([OUTCOMES]), problem) if has_ridge else context


def with_needed_ridge(problem: Problem, uses: Sequence[Use]) -> Context:
    """The context of a problem that is not open. It has a ridge if a word such as `variance` needs one."""
    is_needed = RIDGE.name in _needs(uses, of_clear_words=True) and RIDGE not in problem.context
    if is_needed and DEFAULT_RIDGE.name in problem.data_symbols:
        raise InputError("the claim needs a ridge, and a is a symbol of the data. Call the symbol a0.")
    return _with_ridge(problem.context, problem) if is_needed else problem.context


def _with_ridge(context: Context, problem: Problem) -> Context:
    defaults = {RIDGE: DEFAULT_RIDGE, DEFAULT_RIDGE: problem.value_of(DEFAULT_RIDGE.name)}
    return context if RIDGE in context else context.with_values(defaults)


def is_plain_word(name: str, context: Context) -> bool:
    """Whether the name means something by itself in the problem's claims, as T and x do, and gives way to no symbol."""
    word = VOCABULARY.get(name)
    return name == "x" or (word is not None and word.form == "name" and not word.gives_way and context.knows(word))


def is_coordinate(name: str, problem: Problem) -> bool:
    """Whether a claim takes the name for a function's variable."""
    return is_argument_name(name, "x") and name not in problem.data_symbols


def assumed_and_claimed(claims: Sequence[Claim], problem: Problem) -> set[str]:
    """The plain names that the first claim assumes something of, and that some claim is about."""
    own = claims[0]
    claimed = set(problem.ridge_symbols).union(*(claim.names(problem.let)[0] for claim in claims))
    assumed = own.names(problem.let)[1].union(*(text.names({**problem.let, **own.macros}) for text in problem.assume))
    return {name for name in claimed & assumed if not is_coordinate(name, problem)}


def giving_way(names: Iterable[str]) -> set[str]:
    """Those that are words which a symbol may hide."""
    return {name for name in names if name in VOCABULARY and VOCABULARY[name].gives_way}


def require_fresh_names(problem: Problem, context: Context, inputs: int, own: Mapping[str, str]) -> None:
    """`own` has each macro and given, with the key that it is from. They may hide most words, but no symbol."""
    coordinates = {f"x{place}" for place in range(1, inputs + 1)}
    symbols = problem.data_symbols | (set() if problem.ridge == DEFAULT_RIDGE else problem.ridge_symbols)
    symbols -= {given.name for given, declaration in context.declarations.items() if declaration.kind == "number"}
    for name in sorted(symbols):
        if is_plain_word(name, context) or (inputs > 1 and name in coordinates):
            raise InputError(
                f"the symbol {name} has the name of something else in this problem. Call it {_spare(name, symbols)}."
            )
    fixed = {"x", *coordinates, *symbols, *(name for name in _NEVER_HIDDEN if is_plain_word(name, context))}
    fixed |= {DEFAULT_RIDGE.name} if context[RIDGE] == DEFAULT_RIDGE else set()
    for name in sorted(own.keys() & fixed):
        raise InputError(f"{own[name]}: {name} already has a meaning in this problem. Call it {_spare(name, symbols)}.")


def _spare(name: str, taken: Iterable[str]) -> str:
    return unused_name("u" + name[1:] if name[0] == "x" else name + "0", taken)


def unused_name(stem: str, taken: Iterable[str]) -> str:
    """The stem, with as many underscores after it as make it new."""
    names = set(taken)
    return next(name for count in range(len(names) + 1) if (name := stem + "_" * count) not in names)
