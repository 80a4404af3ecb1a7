"""The problem inside a `where`, as a page states it."""

from __future__ import annotations

from collections.abc import Sequence

from symkernel.derivations.builder import DocumentBuilder
from symkernel.derivations.data import listed, series
from symkernel.language.building import number, word
from symkernel.language.context import OUTCOMES
from symkernel.language.operators import WHERE
from symkernel.language.terms import Term
from symkernel.problems.problem import DEFAULT_RIDGE
from symkernel.typeset.document import Block, Chain, Paragraph, equation, in_words, mapped_blocks
from symkernel.typeset.forms import is_rounded

LEAD = "A changed problem."
_IN_WORDS = {"kernel": ("the kernel ", "K"), "target": ("the target ", "f")}


def has_changed_problem(blocks: Sequence[Block]) -> bool:
    return any(isinstance(block, Paragraph) and block.lead == LEAD for block in blocks)


def new_data(inner: DocumentBuilder, where: Term) -> list[Chain]:
    """The values that differ inside, as the inner problem has them."""
    setting, written, keys = inner.setting, inner.ledger.exact_term, where.marks
    is_resized, chains = "steps" in keys or "points" in keys, []
    if is_resized:
        points = [row[0] if len(row) == 1 else list(row) for row in setting.points.rows()]
        chains.append(series("x[]", points, written) if points else equation(word("T"), number(0)))
    has_new_outcomes = "outcomes" in keys or ("steps" in keys and OUTCOMES in setting.context)
    if has_new_outcomes and setting.points.height:
        chains.append(series("y[]", setting.outcomes.entries, written))
    if "weights" in keys:
        chains.append(series("w[]", setting.weights, written))
    follows = is_resized and (setting.has_ridge_column or setting.context.has_ridge_that_follows_the_size)
    if ("ridge" in keys or follows) and not is_ridge_ambiguous(inner, where):
        chains.append(equation(word("a"), ridge_of(inner)))
    return [_with_its_sign(chain) for chain in chains]


def _with_its_sign(chain: Chain) -> Chain:
    return Chain(chain.start, [step._replace(relation="~") if is_rounded(step.term) else step for step in chain.steps])


def ridge_of(inner: DocumentBuilder) -> Term:
    if inner.setting.has_ridge_column:
        return listed(inner.setting.ridge.entries, inner.ledger.exact_term)
    return inner.ledger.exact_term(inner.ledger.value(word("a")))


def is_ridge_ambiguous(inner: DocumentBuilder, where: Term) -> bool:
    """Whether the letter a is a symbol already, and so cannot name the new ridge too."""
    return "ridge" in where.marks and DEFAULT_RIDGE in {*inner.setting.context.symbols, *where.free}


def description(inner: DocumentBuilder, where: Term) -> list[str | Term]:
    """The changes that no equation can state, since a letter would have two senses in it."""
    changes = dict(zip(where.marks[1:], where.parts[1:]))
    said: list[list[str | Term]] = [
        [noun, changes[key], " in place of ", word(letter)]
        for key, (noun, letter) in _IN_WORDS.items()
        if key in changes
    ]
    if is_ridge_ambiguous(inner, where):
        said.append(["the ridge ", ridge_of(inner)])
    if "steps" in changes:
        said.append(["only the chosen steps, numbered afresh"])
    return [", which has ", *in_words(said)] if said else []


def with_the_ridge_written(blocks: Sequence[Block], ridge: Term) -> list[Block]:
    """The blocks with this value in place of the word for the ridge. A `where` that changes it again keeps its own."""

    def changed(term: Term) -> Term:
        if term.is_word("a"):
            return ridge
        kept = 1 if term.word is WHERE and "ridge" in term.marks else 0
        return term.rebuilt([*term.parts[:kept], *map(changed, term.parts[kept:])]) if term.uses("a") else term

    return mapped_blocks(blocks, changed)
