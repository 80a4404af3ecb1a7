"""The sheet of one draw: its data, its questions, and the definitions of the words that they use."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from symkernel.derivations.data import data_chains
from symkernel.derivations.naming import notation_for, other_names
from symkernel.derivations.quantifiers import quantifiers
from symkernel.derivations.spellings import demanded, with_spellings
from symkernel.derivations.statements import WrittenClaim
from symkernel.errors import abridged
from symkernel.exercises.exercise import Exercise
from symkernel.exercises.formulas import collected, plainly
from symkernel.exercises.templates.definitions import definitions
from symkernel.exercises.templates.instances import Answer, Instance, is_fixed
from symkernel.language.arguments import Y
from symkernel.language.building import ZERO
from symkernel.language.context import Context
from symkernel.language.formulas import Formula
from symkernel.language.scope import Scope
from symkernel.language.sorts import MIXED, NUMBER
from symkernel.language.substitution import substitute
from symkernel.language.terms import Term, Variable
from symkernel.problems.claim import Claim
from symkernel.problems.entries import about
from symkernel.problems.goal import Goal
from symkernel.problems.preparation import context_of
from symkernel.typeset.document import Display, Document, equation, in_words, mapped_blocks
from symkernel.typeset.notation import Notation


def question_sheet(instance: Instance, answers: Sequence[Answer]) -> Exercise:
    """The exercise without its solution. A macro that only an answer uses is left out, since it may give that away."""
    template, notation = instance.template, _notation(instance, answers)
    page = Exercise(instance.problem.keys(), Document("", notation=notation), Document("", notation=notation))
    written = _reader_of_prose(instance)

    def term(text: Formula) -> Term:
        with about(f"${abridged(str(text))}$"):
            return plainly(substitute(written.read(text.with_values(instance.inline)), {Variable("y"): Y}))

    intro, *asks = (
        [part if isinstance(part, str) else term(part) for part in text]
        for text in (template.intro, *(question.ask for question in template.questions))
    )
    assumed = [term(text) for text in instance.assumed if _is_open(instance, text)]
    unseen = [equation(Variable(name), term(Formula.of(name))) for name in _unseen(instance)]
    data = [*data_chains(instance.problem), *unseen, *written.definitions()]

    if intro or data:
        page.question.say(*intro, *[" Take" if intro else "Take"] * bool(data))
    if data:
        page.question.blocks += mapped_blocks([Display(data)], collected)
    opening = quantifiers(_open_givens(answers), term)
    if assumed:
        opening += ["Assume that ", *in_words([[own] for own in assumed]), "."]
    if opening:
        page.question.say(*opening)
    for ask, answer in zip(asks, answers):
        page.add_part([*ask, f" [{answer.key.marks:g} mark{'s' * (answer.key.marks != 1)}]"], answer.key)
    # A question such as "Find the fit" names in words what its answer names in the language.
    used = [*page.question.formulas(), *(answer.goal.conclusion for answer in answers)]
    in_prose = {use.name for text in template.prose_formulas() for use in text.uses()}
    page.drawn = {name: value for name, value in instance.inline.items() if name in in_prose}
    page.definitions = definitions(used, instance.problem.context)
    return page


def _reader_of_prose(instance: Instance) -> WrittenClaim:
    """In a sentence, any new name is a symbol."""
    problem = replace(instance.problem, assume=())
    texts = [text.with_values(instance.inline) for text in (*instance.template.prose_formulas(), *instance.assumed)]
    context = context_of(Claim(Formula.of(texts)), problem)
    scope = Scope(context, macros=problem.let)
    unknown = [use for use in Formula.of(texts).uses(problem.let) if use.form != "keyword" and not scope.meaning(use)]
    # A name with a bracket, such as the g of g(x), is a function or a list that the sentence itself introduces.
    new = {use.name: NUMBER if use.form == "name" else MIXED for use in sorted(unknown, reverse=True)}
    context = context.with_open(Variable(name, sort) for name, sort in new.items())
    return WrittenClaim(Goal(Claim(0), problem, context, ZERO, {}, 1))


def _notation(instance: Instance, answers: Sequence[Answer]) -> Notation:
    goal, spellings = answers[0].goal, instance.job.notation
    notation = notation_for(goal, with_spellings(goal, demanded(spellings), spellings))
    in_prose = {name for text in instance.template.prose_formulas() for name in text.names()}
    notation.require_known({*other_names(goal), *instance.drawn, *in_prose})
    return notation


def _is_open(instance: Instance, text: Formula) -> bool:
    """Whether an assumption is about something that has no value. Any other has only chosen among the draws."""
    goal = instance.goal(text)
    return not goal.is_closed and not is_fixed(goal.conclusion, goal)


def _open_givens(answers: Sequence[Answer]) -> Context:
    """The givens without a value, of which a question speaks for every one."""
    goals = [answer.goal for answer in answers]
    found = {given: goal.context.declarations[given] for goal in goals for given in goal.open_givens}
    return Context(dict.fromkeys(found), goals[0].context.sizes, declarations=found)


def _unseen(instance: Instance) -> list[str]:
    """The drawn names that an answer needs, and that nothing else on the sheet shows."""
    template = instance.template

    def names(formulas: Iterable[Formula]) -> set[str]:
        return {use.name for formula in formulas for use in formula.uses(instance.macros)}

    shown = names([*template.data.values(), *template.prose_formulas(), *instance.values.values()])
    shown |= instance.drawn.keys() - instance.inline.keys()
    # Data that are computed from a value, by a draw from a list of one item, leave that value for the student to find.
    for name, formula in reversed(list(template.draws.items())):
        if name in shown and len(formula.items or ()) == 1:
            shown |= names([formula])
    return sorted(names(question.answer for question in template.questions) & instance.inline.keys() - shown)
