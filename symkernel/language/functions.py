"""The words for the scalar functions, and for the folds of a sequence."""

from __future__ import annotations

from typing import Any

from symkernel.errors import InputError
from symkernel.exact.numbers.functions import SCALAR_FUNCTIONS, ScalarFunction
from symkernel.language.operators import Marks, Parts, added, multiplied
from symkernel.language.signatures import call_rule
from symkernel.language.sizes import Sizes
from symkernel.language.sorts import NUMBER, TRUTH, Sort, scalar_sort
from symkernel.language.words import SortRule, Word, entered

_SPARES = {"pi": r"\varpi for the number pi", "log": r"\log"}


def _total(sizes: Sizes, parts: Parts, marks: Marks) -> Sort:
    item = sizes.item(parts[0].sort, "a sum")
    return NUMBER if parts[0].sort.rows == 0 and item.kind == "mixed" else added(sizes, item, item)


def _product(sizes: Sizes, parts: Parts, marks: Marks) -> Sort:
    item = sizes.item(parts[0].sort, "a product")
    if item.kind in ("matrix", "list") and not sizes.may_be_number(item):
        raise InputError(f"prod takes numbers, not {sizes.noun(item)}. For a product of matrices, write a recurrence.")
    return NUMBER if parts[0].sort.rows == 0 else multiplied(sizes, item, item)


def _quantified(sizes: Sizes, parts: Parts, marks: Marks) -> Sort:
    if (item := sizes.item(parts[0].sort, "all or any")).kind not in ("truth", "mixed"):
        raise InputError(f"all and any take truth values, not {sizes.noun(item)}.")
    return TRUTH.marked(item.of_x)


def _extreme(sizes: Sizes, parts: Parts, marks: Marks) -> Sort:
    """Of several numbers, or of one sequence and perhaps a default."""
    found = [part.sort for part in parts]
    if len(parts) - marks.count("default") == 1:
        found[0] = sizes.item(found[0], "min or max of one argument")
    return scalar_sort(*(sizes.scalar(sort, "min and max take numbers, not {}.") for sort in found))


def _fold(usage: str, meaning: str, rule: SortRule, symbol: str, layout: str) -> Word:
    return entered(Word(usage, meaning, rule, symbol=symbol, layout=layout))


def scalar_word(function: ScalarFunction) -> Word:
    """The word for a primitive function. Its entry beside the arithmetic has all that the word needs."""
    name, parameters = function.name, function.parameters
    details: dict[str, Any] = {"scalar": function, "symmetry": function.symmetry, "gloss": function.gloss}
    details |= {"symbol": function.symbol, "spare": _SPARES.get(name), "layout": function.layout}
    if parameters == ("…",):
        return Word(f"{name}(…)", function.meaning, _extreme, keywords=("default",), **details)
    rule = call_rule(name, [NUMBER] * len(parameters), NUMBER, is_pointwise=True)
    usage = f"{name}({', '.join(parameters)})" if parameters else name
    return Word(usage, function.meaning, rule, **details)


TOTAL = _fold("sum(sequence)", "The sum of a list or a comprehension", _total, r"\sum", "big operator")
PRODUCT_OF_ALL = _fold("prod(sequence)", "The product of one", _product, r"\prod", "big operator")
ALL = _fold("all(sequence)", "Each item is true", _quantified, "for all", "quantifier")
ANY = _fold("any(sequence)", "Some item is true", _quantified, "for some", "quantifier")
_SCALAR_WORDS = {name: entered(scalar_word(function)) for name, function in SCALAR_FUNCTIONS.items()}
MINIMUM, MAXIMUM = _SCALAR_WORDS["min"], _SCALAR_WORDS["max"]
FOLDS = (TOTAL, PRODUCT_OF_ALL, ALL, ANY, MINIMUM, MAXIMUM)
