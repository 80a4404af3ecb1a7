"""Reading `kernel(formula)`. The formula may use the claim's names, but x and y are its own."""

from __future__ import annotations

from dataclasses import replace

from symkernel.errors import InputError, abridged
from symkernel.language.arguments import arguments_in, is_argument_name
from symkernel.language.building import ZERO
from symkernel.language.context import POINTS
from symkernel.language.formulas import Formula, Use
from symkernel.language.operators import KERNEL_OF
from symkernel.language.reader import Reader, located, quoted
from symkernel.language.sizes import AnySizes
from symkernel.language.surface import Node
from symkernel.language.terms import Term
from symkernel.language.text import text_of
from symkernel.language.words import KERNEL_FORMULA

_OF_FUNCTIONS = ("member", "norm2", "inner", "project", "projection", "expansion", "share")


def read_kernel(reader: Reader, node: Node) -> Term:
    formula = Formula(node.children[1])
    uses = formula.uses(reader.scope.macros)
    with located(node):
        _require_one_meaning(reader, formula, uses)
    # The parameters of a named kernel have sizes of their own.
    has_names = any(use.family for use in uses)
    sizes = AnySizes(reader.sizes.known) if has_names else reader.sizes
    names = {name: term for name, term in reader.local_names.items() if not is_argument_name(name)}
    with reader.having(scope=replace(reader.scope, genre="kernel"), sizes=sizes, local_names=names):
        body = reader.read(node.children[1])
    for part in body.walk():
        if part.is_word(*_OF_FUNCTIONS) and arguments_in(part):
            raise InputError(
                f"in {quoted(node)}: x is the kernel's argument here, so {abridged(text_of(part))} is not about a "
                "function of x. Name its value outside, as in [kernel(c*x*y) for c in […]][1]."
            )
    return reader.binder(node, KERNEL_OF, body, [(own, ZERO) for own in sorted(arguments_in(body), key=repr)])


def _require_one_meaning(reader: Reader, formula: Formula, uses: set[Use]) -> None:
    """Refuse any x that could be the kernel's argument, and also a function's variable or the data."""
    macros, local_names = reader.scope.macros, reader.local_names
    if POINTS in reader.scope.context and uses & {Use("item", "x"), Use("item", "y")}:
        raise InputError(
            "x[t] or y[t] may mean two things here. Write X[t] and Y[t] for the data, "
            "and x1 or (x)[i] for a coordinate."
        )
    for name in sorted({use.name for use in uses} & local_names.keys()):
        if arguments_in(local_names[name]) and not is_argument_name(name):
            raise InputError(f"{name} is written with an x or a y from outside. Name it first: for {name} in […].")
    for name in sorted({use.name for use in formula.uses()} & macros.keys() - local_names.keys()):
        own = macros[name].uses(macros)
        has_x = any(use.form != "word" and is_argument_name(use.name, "x") for use in own)
        if has_x and any(_is_of_the_problem(reader, use) for use in own):
            raise InputError(
                f"the x of {name} may be a function's variable or the kernel's argument. For the first, name its "
                f"value outside, as in [kernel(…) for c in [{name}]][1]; for the second, write it out here."
            )


def _is_of_the_problem(reader: Reader, use: Use) -> bool:
    """Whether it is a given or a word that a formula by itself does not have."""
    variable = reader.scope.context.named.get(use.name)
    if variable is not None:
        return variable.sort.kind != "number"
    return use.word is not None and use.word.needs not in (None, KERNEL_FORMULA)
