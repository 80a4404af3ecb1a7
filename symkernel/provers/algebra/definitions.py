"""The rules of the letters that are defined outright: names, parts, first steps, selections and features."""

from __future__ import annotations

from symkernel.checker.binding import fresh_index, indices_in, substituted
from symkernel.checker.expressions import identity, number, of_letter
from symkernel.checker.facts import Statement
from symkernel.checker.letters import after, end, features, part, prefix
from symkernel.checker.nodes import Letter
from symkernel.checker.reading.data import SIGMA
from symkernel.checker.reading.state import FUNCTIONS
from symkernel.provers.algebra.equations import define
from symkernel.provers.algebra.evident import unity
from symkernel.provers.algebra.knowledge import Effort, Knowledge, prepares, restated, times
from symkernel.provers.algebra.ranges import kept_by
from symkernel.provers.derived import Derived, by, each_by


@prepares("let")
def _named(knowledge: Knowledge, letter: Letter) -> None:
    if letter.free.isdisjoint(knowledge.notes.get("named", ())):  # At these indices, words are kept as names.
        reason = f"the definition of {letter.args[0]}"
        define(knowledge, _at_any_time(knowledge, letter, reason) or by("definition", of_letter(letter), reason=reason))


def _at_any_time(knowledge: Knowledge, letter: Letter, reason: str) -> Derived | None:
    """A word after a step is put in closed form before that step is split off, as a reader would do it."""
    own, indices = of_letter(letter), list(indices_in(letter))
    if len(indices) != 1 or not indices[0].is_variable or not knowledge.is_primal or knowledge.notes.get("unsplit"):
        return None
    (at,) = indices
    if at not in knowledge.context or at in substituted(own, {after(at): end(at.space)}).free:
        return None
    other = fresh_index(at.space, *knowledge.indices, stem="#time")
    aside = knowledge.fork(other)
    aside.notes["unsplit"] = aside.prepared[prefix(after(other)).letters[0]] = True
    name = substituted(own, {at: other})
    aside.normal(name)
    rule = next((rule for rule in aside.rules if rule.left == name), None)
    return rule and by("instance", rule, (other,), (at,), reason=reason)


@prepares("eigenvectors")
def _orthogonal(knowledge: Knowledge, letter: Letter) -> None:
    define(knowledge, by("definition", of_letter(letter), reason="the eigenvectors are orthonormal"))


@prepares("part")
def _part(knowledge: Knowledge, letter: Letter) -> None:
    last, whole = part(letter.rows, len(letter.rows.args[0]) - 1), by("definition", of_letter(letter))
    if last.letter is letter:
        define(
            knowledge, restated(Statement(last * last.T, "==", last * last.T - whole.expr), whole, reason="the blocks")
        )


@prepares("prefix")
def _first_steps(knowledge: Knowledge, letter: Letter) -> bool:
    time = letter.args[0]
    if time.args[0] in knowledge.context:
        both, apart, *_ = each_by("split", time.args[0], reason="splitting off the last step")
        if time.kind == "after":
            define(knowledge, both)
        elif after(time.args[0]).kind == "end":
            knowledge.learn(both)
        if apart.left:
            define(knowledge, apart)
    own = of_letter(letter)
    if len(knowledge.context) > len(knowledge.indices):
        size = by("trace", unity(own.T))
        if is_empty := knowledge.prove(Statement(-size.expr, ">="), Effort.EVIDENT):
            define(knowledge, by("cancel", own, by("antisymmetry", size, is_empty), reason="there are no such steps"))
    return False  # In some case, there may be no steps.


@prepares("chosen")
def _selection(knowledge: Knowledge, letter: Letter) -> bool:
    marked = letter.args[0]
    if is_projection := knowledge.prove(Statement(marked * marked.T, "==", marked), Effort.SIDE):
        define(knowledge, by("selection", marked, is_projection, reason="the places that are kept"))
    return is_projection is not None


@prepares("features")
def _features(knowledge: Knowledge, letter: Letter) -> bool:
    form = letter.args[0]
    if form.letter is not None and form.letter.kind == "name":
        return True
    if (is_kernel := knowledge.prove(Statement(form, ">="), Effort.SIDE)) is None:
        return False
    define(knowledge, by("factor", is_kernel, reason="the features of the kernel"))
    return True


@prepares("coordinates")
def _coordinates(knowledge: Knowledge, letter: Letter) -> None:
    """The space of a sum of kernels has those of its terms in it."""
    own, root = of_letter(letter), of_letter(letter.args[0])
    knowledge.prepare(letter.args[0])
    outside, form = identity(FUNCTIONS) - root * own, letter.args[0].args[0]
    knowledge.learn(each_by("definition", own, reason="it is an orthogonal projection")[2])
    named = knowledge.simplified(root * own)
    for equation in (times(own, named), times(number(1), named, root), times(named.right, named)):
        knowledge.learn(equation)
    factored = next((rule for rule in knowledge.rules if rule.left == root * root.T), None)
    if root.rows is FUNCTIONS and factored is not None:
        knowledge.learn(times(own, factored))
        vanishes = knowledge.follows(Statement(outside * form, "=="), [times(-outside, factored)])
        for equation in kept_by(knowledge, outside, form, vanishes):
            knowledge.learn(equation)


@prepares("name")
def _matrix_of_kernel(knowledge: Knowledge, letter: Letter) -> None:
    """With Sigma as a square, Woodbury's formula keeps the symmetry."""
    if (
        letter is SIGMA.letter
        and knowledge.is_primal
        and (form := knowledge.prove(Statement(SIGMA, ">="), Effort.EVIDENT))
    ):
        root = features(SIGMA)
        define(knowledge, restated(Statement(SIGMA, "==", root * root.T), times(number(-1), by("factor", form))))
