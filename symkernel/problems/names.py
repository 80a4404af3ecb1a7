"""The names that a problem and a claim declare: the parts that the claim needs, the symbols, and the givens."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from symkernel.errors import InputError
from symkernel.language.arguments import is_argument_name
from symkernel.language.context import KERNEL, KERNELS, OUTCOMES, POINTS, RIDGE, TARGET, Context
from symkernel.language.formulas import Use
from symkernel.language.operators import CHANGES
from symkernel.language.words import VOCABULARY
from symkernel.problems.claim import Claim
from symkernel.problems.consistency import ENSEMBLE_PARTS, RIDGE_PARTS
from symkernel.problems.problem import DEFAULT_RIDGE, Problem

_NEVER_HIDDEN = ("T", "I")


def with_needed_parts(problem: Problem, uses: Iterable[Use], own_names: Iterable[str]) -> Context:
    """The problem's context, with each part that it or the claim's words imply declared as an open one.

    A word of one letter, such as n or a, gives way to longer words of the other model. It is then a symbol.
    """
    hidden = {*own_names, *problem.data_symbols, *problem.values} - {DEFAULT_RIDGE.name}
    uses = [use for use in uses if use.form == "word" or use.name not in (hidden if use.form == "name" else own_names)]
    words = [word for use in uses if (word := use.word)]
    needs = {word.needs for word in words} | {CHANGES.get(use.name) for use in uses if use.form == "keyword"}
    is_ensemble = any(word.needs == KERNELS.name and len(word.name) > 1 for word in words)
    if any(part in problem for part in (*RIDGE_PARTS, *ENSEMBLE_PARTS)):
        is_ensemble = any(part in problem for part in ENSEMBLE_PARTS)
    elif OUTCOMES.name not in needs:
        is_ensemble = KERNELS.name in needs
    context = problem.context
    if is_ensemble:
        return context.with_open([KERNELS, POINTS, TARGET])
    if OUTCOMES.name in needs or any(part in problem for part in RIDGE_PARTS):
        defaults = {} if RIDGE in context else {RIDGE: DEFAULT_RIDGE, DEFAULT_RIDGE: problem.value_of("a")}
        return context.with_open([KERNEL, POINTS, OUTCOMES]).with_values(defaults)
    return context.with_open([KERNEL, POINTS] if POINTS.name in needs else [KERNEL])


def is_plain_word(name: str, context: Context) -> bool:
    """Whether the name means something by itself in the problem's claims, as T and x do."""
    word = VOCABULARY.get(name)
    return name == "x" or (word is not None and word.form == "name" and context.knows(word))


def is_coordinate(name: str, problem: Problem) -> bool:
    """Whether a claim takes the name for a function's variable."""
    return is_argument_name(name, "x") and name not in problem.data_symbols


def claim_symbols(claims: Sequence[Claim], problem: Problem, context: Context) -> set[str]:
    """The symbols of the first claim: those with a value, and the names that are both assumed and claimed about."""
    own = claims[0]
    claimed = set(problem.ridge_symbols).union(*(claim.names(problem.let)[0] for claim in claims))
    assumed = own.names(problem.let)[1].union(*(text.names({**problem.let, **own.macros}) for text in problem.assume))
    names = {name for name in claimed & assumed if not is_coordinate(name, problem)} | problem.values.keys()
    calls = {name for name, word in VOCABULARY.items() if word.form == "call" and word.needs is None}
    return {name for name in names - calls - {*problem.given, *own.given} if not is_plain_word(name, context)}


def require_fresh_names(problem: Problem, context: Context, inputs: int, declared: Mapping[str, str]) -> None:
    """`declared` has each macro and given, with the key that it is from. They may hide most words, but no symbol."""
    coordinates = {f"x{place}" for place in range(1, inputs + 1)}
    symbols = problem.data_symbols | (set() if problem.ridge == DEFAULT_RIDGE else problem.ridge_symbols)
    for name in sorted(symbols):
        if is_plain_word(name, context) or (inputs > 1 and name in coordinates):
            raise InputError(
                f"the symbol {name} has the name of something else in this problem. Call it {_spare(name, symbols)}."
            )
    fixed = {"x", *coordinates, *symbols, *(name for name in _NEVER_HIDDEN if is_plain_word(name, context))}
    fixed |= {DEFAULT_RIDGE.name} if context[RIDGE] == DEFAULT_RIDGE else set()
    for name in sorted(declared.keys() & fixed):
        raise InputError(
            f"{declared[name]}: {name} already has a meaning in this problem. Call it {_spare(name, symbols)}."
        )


def _spare(name: str, taken: Iterable[str]) -> str:
    return unused_name("u" + name[1:] if name[0] == "x" else name + "0", taken)


def unused_name(stem: str, taken: Iterable[str]) -> str:
    """The stem, with as many underscores after it as make it new."""
    names = set(taken)
    return next(name for count in range(len(names) + 1) if (name := stem + "_" * count) not in names)
