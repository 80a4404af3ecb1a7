"""From a formula to a term: names are resolved, macros are expanded, and sorts, sizes and arities are checked.

Every part of the text is checked, whether or not evaluation would reach it. An error quotes the text at fault.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any

from symkernel.errors import InputError, LimitError, abridged, suggestion
from symkernel.language.arguments import argument, is_argument_name, place_of
from symkernel.language.building import applied, is_scalar_product, whole_literal
from symkernel.language.context import PARTS
from symkernel.language.formulas import FORMS, Formula, Use
from symkernel.language.operators import (
    APPLY,
    CHANGES,
    COMPARE,
    EACH,
    IF,
    INDEX,
    NEGATIVE,
    POWER,
    ROOT,
    SUM,
    WHERE,
    is_pointwise,
)
from symkernel.language.scope import Scope
from symkernel.language.sizes import Sizes
from symkernel.language.sorts import NUMBER, Sort
from symkernel.language.substitution import bound_variable, free_in, replaced
from symkernel.language.surface import Node
from symkernel.language.terms import Applied, Binder, Clause, Number, Term, Variable
from symkernel.language.text import KINDS, text_of
from symkernel.language.unparser import unparse
from symkernel.language.words import Word

_SYNTAX = {kind: word for word, kind in KINDS.items()}
_ROOT_USAGE = "root takes a polynomial in one unknown with rational coefficients, as in root(z^2 - 2, 2)."


class Elaborator:
    """Reads formulas in one scope. What they show of the sizes collects in `sizes`, and their macros in `expansions`.

    With `folds_macros`, each macro stays a variable of its name, as a reader wants it.
    """

    def __init__(self, scope: Scope, sizes: Sizes | None = None, *, folds_macros: bool = False) -> None:
        self.scope, self.folds_macros = scope, folds_macros
        self.sizes = Sizes(scope.context.sizes) if sizes is None else sizes
        self.expansions: dict[str, Term] = {}
        self._loops: dict[str, Variable] = {}
        self._taken = free_in(scope.terms.values())
        self._macro: tuple[str, frozenset[Variable]] | None = None  # The macro under way, and the loops around it.
        self._is_in_root = False
        self._known_macros: dict[object, Term] = {}

    def term(self, formula: Formula) -> Term:
        return self._term(formula._tree)

    def statement(self, formula: Formula) -> Term:
        """A term that must be true or false."""
        term = self.term(formula)
        try:
            self.sizes.require_truth(term.sort)
        except InputError as error:
            raise InputError(str(error).replace("it is", f"{_quoted(formula._tree)} is", 1)) from None
        return term

    def _term(self, node: Node) -> Term:
        match node.kind:
            case "number":
                return Number(node.label)
            case "name" | "word":
                meaning = self._meaning(node, "name")
                return self._applied(node, meaning, []) if isinstance(meaning, Word) else meaning
            case "apply" | "index" if node.head is not None:
                return self._bracketed(node, node.head)
            case "each":
                return self._comprehension(node)
            case "group":
                return self._term(node.children[0])
            case "if":
                value, condition, other = node.children
                return self._applied(node, IF, [self._term(value), self._condition(condition), self._term(other)])
            case "keyword":
                raise InputError(f"{node.label}= is not an option here. Write == for an equality.")
        return self._applied(node, _SYNTAX[node.kind], list(map(self._term, node.children)), node.label or ())

    def _condition(self, node: Node) -> Term:
        """In `g == 0`, a macro for `x^2 - 1` is a whole function. It is written as `(x^2 - 1)(x)` to show that."""
        term = self._term(node)
        if term.sort.kind == "condition" or not is_pointwise(term) or any(map(is_argument_name, Formula(node).names())):
            return term
        sides = [side for part in term.walk() if part.word is COMPARE for side in part.parts if side.sort.is_function]
        return replaced(term, {side: applied(side, argument("x", of_x=True)) for side in sides})

    def _sort(self, node: Node, word: Word, parts: Sequence[Term], marks: Sequence[Any]) -> Sort:
        with _located(node):
            return word.sort_rule(self.sizes, parts, marks)

    def _applied(self, node: Node, word: Word, parts: Sequence[Term], marks: Sequence[Any] = ()) -> Term:
        return Applied(word, parts, marks, self._sort(node, word, parts, marks))

    def _meaning(self, node: Node, form: str) -> Term | Word:
        use = Use("word", node.label.key) if node.kind == "word" else Use(form, node.label)
        if node.kind == "name" and self._is_in_root and form == "name" and use.name not in self.scope.macros:
            return Variable(use.name, NUMBER, "bound")
        if node.kind == "name" and use.name in self._loops:
            return self._loop_variable(use)
        meaning = self.scope.meaning(use) or self.scope.new_symbol(use)
        if meaning is None:
            raise InputError(self.scope.complaint(Use(form, node.label.name) if node.kind == "word" else use))
        if isinstance(meaning, Variable) and meaning.role == "argument" and place_of(meaning):
            self.sizes.require_input(place_of(meaning), meaning.name)
        return self._expanded(use.name, meaning) if isinstance(meaning, Formula) else meaning

    def _loop_variable(self, use: Use) -> Variable:
        """A macro may use the variable of a loop around it, unless its text has another meaning outside that loop."""
        variable = self._loops[use.name]
        if self._macro and variable in self._macro[1] and self.scope.meaning(use) is not None:
            raise InputError(
                f"{self._macro[0]} uses {use.name}, which is both a name of the problem and the variable of a loop "
                f"around {self._macro[0]}. Give the loop's variable another name."
            )
        return variable

    def _expanded(self, name: str, body: Formula) -> Term:
        """Macros that use each other twice over would take exponential time, so each is read once in each place."""
        key = name, tuple((own, own.sort) for own in self._loops.values()), self.sizes.value("T"), self._is_in_root
        if key not in self._known_macros:
            outer, self._macro = self._macro, (name, frozenset(self._loops.values()))
            try:
                self._known_macros[key] = self.term(body)
            except RecursionError:
                raise LimitError("the depth of the formula, with let expanded, is too large.") from None
            finally:
                self._macro = outer
        term = self._known_macros[key]
        self.expansions.setdefault(name, term)
        return Variable(name, term.sort, "macro") if self.folds_macros and not self._is_in_root else term

    def _bracketed(self, node: Node, head: Node) -> Term:
        """A name with a bracket after it: a word with its arguments, or a value that is applied or indexed."""
        meaning, arguments = self._meaning(head, FORMS[node.kind]), node.children[1:]
        if meaning is WHERE:
            return self._where(node)
        if isinstance(meaning, Word) and meaning.form != "name":
            marks = _marks(node, meaning)
            if meaning is ROOT:
                return self._root(node)
            values = [own.children[0] if own.kind == "keyword" else own for own in arguments]
            return self._applied(node, meaning, list(map(self._term, values)), marks)
        value = self._applied(head, meaning, []) if isinstance(meaning, Word) else meaning
        if (
            node.kind == "apply"
            and isinstance(value, Variable)
            and (value.role, value.name) == ("argument", head.label)
        ):
            raise InputError(f"in {_quoted(node)}: {value.name} takes no arguments. For a product, write *.")
        if value.sort == NUMBER and (isinstance(meaning, Word) or head.label in self._loops):
            role = "a number" if isinstance(meaning, Word) else "the variable of a loop here"
            if node.kind == "apply" or isinstance(meaning, Word) or Use("item", head.label).word:
                raise InputError(f"in {_quoted(node)}: {unparse(head)} is {role}. For a product, write *.")
        return self._applied(node, APPLY if node.kind == "apply" else INDEX, [value, *map(self._term, arguments)])

    def _comprehension(self, node: Node) -> Term:
        outer, clauses = self._loops, list[Clause]()
        try:
            for clause in node.children[1:]:
                source, variable = (self._term if clause.kind == "for" else self._condition)(clause.children[0]), None
                if clause.kind == "for":
                    with _located(clause):
                        item = self.sizes.item(source.sort, "for")
                    taken = {*self._taken, *self._loops.values(), *(earlier for earlier, _ in clauses if earlier)}
                    variable = bound_variable(clause.label, item, taken)
                    self._loops = {**self._loops, clause.label: variable}
                clauses.append((variable, source))
            body = self._term(node.children[0])
        finally:
            self._loops = outer
        variables, sources = zip(*clauses)
        return Binder(EACH, body, clauses, self._sort(node, EACH, [body, *sources], variables))

    def _root(self, node: Node) -> Term:
        """Every name in the polynomial, other than a macro, is taken for its unknown. So there must be just one."""
        outer, self._is_in_root = self._is_in_root, True
        try:
            polynomial = self._term(node.children[1])
        finally:
            self._is_in_root = outer
        unknowns = list(polynomial.free)
        if len(unknowns) != 1 or unknowns[0].name == "pi" or not all(map(_is_polynomial_part, polynomial.walk())):
            raise InputError(f"in {_quoted(node)}: {_ROOT_USAGE}")
        index = self._term(node.children[2])
        return Binder(ROOT, polynomial, [(unknowns[0], index)], self._sort(node, ROOT, [polynomial, index], unknowns))

    def _where(self, node: Node) -> Term:
        """The new values are read outside. Inside, T is the number of the new steps."""
        body, *changes = node.children[1:] or [node]
        allowed = [key for key, part in CHANGES.items() if PARTS[part] in self.scope.context]
        keys = [change.label if change.kind == "keyword" else None for change in changes]
        if not keys or not set(keys) <= set(allowed) or len(set(keys)) < len(keys):
            options = f"This problem can change {', '.join(allowed)}."
            raise InputError(
                "where takes an expression and changes, each once, as in where(loss, ridge=2*a). "
                + (options if allowed else "A lone kernel has nothing to change.")
            )
        values = [self._term(change.children[0]) for change in changes]
        outer, steps = self._loops, dict(zip(keys, values)).get("steps")
        if steps is not None:
            self._loops = {k: Variable(k, v.sort.resized("T", None), "bound", v.serial) for k, v in outer.items()}
        try:
            with nullcontext() if steps is None else self.sizes.changed("T", steps.sort.rows):
                inner = self._term(body)
        finally:
            self._loops = outer
        return self._applied(node, WHERE, [inner, *values], ["", *keys])


def check_sizes(term: Term, sizes: Sizes) -> None:
    """Apply the sort rules again to a finished term, with other sizes than it was built with."""
    for part in reversed(list(term.walk())):
        if isinstance(part, Variable) and part.role == "argument" and place_of(part):
            sizes.require_input(place_of(part), part.name)
        elif part.word is not None:
            try:
                part.word.sort_rule(sizes, part.parts, part.variables if isinstance(part, Binder) else part.marks)
            except InputError as error:
                raise type(error)(f"in {abridged(text_of(part), 80)}: {error}") from None


def _quoted(node: Node) -> str:
    """The node as the user wrote it."""
    text, start, end = node.span or (unparse(node), 0, None)
    return abridged(" ".join(text[start:end].split()), 80)


@contextmanager
def _located(node: Node) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise type(error)(f"in {_quoted(node)}: {error}") from None


def _marks(node: Node, word: Word) -> tuple[str, ...]:
    """The keyword of each argument, or nothing if none has one. Refuses a wrong number of arguments."""
    marks = tuple(own.label if own.kind == "keyword" else "" for own in node.children[1:])
    count, keywords = marks.count(""), list(filter(None, marks))
    with _located(node):
        for keyword in keywords:
            if not word.keywords:
                raise InputError(f"{keyword}= is not an option here. Write == for an equality.")
            if keyword not in word.keywords:
                advice = suggestion(keyword, word.keywords) or f" It has: {', '.join(word.keywords)}."
                raise InputError(f"{word.name} has no parameter {keyword}.{advice}")
        if len(set(keywords)) < len(keywords) or any(marks[:count]):
            raise InputError("each keyword is given once, after the other arguments.")
        least = sum(not parameter.startswith("[") for parameter in word.parameters)
        if count < least or (count > len(word.parameters) and word.parameters != ("…",)):
            if word.form == "item":
                raise InputError(f"{word.name} takes one index, as in {word.usage}.")
            raise InputError(f"the number of arguments is {count}. Write {word.usage}.")
    return marks if keywords else ()


def _is_polynomial_part(term: Term) -> bool:
    if term.word is POWER:
        return (exponent := whole_literal(term.parts[1])) is not None and exponent >= 0
    if is_scalar_product(term):
        return all(sign == "*" or not part.free for sign, part in zip(term.marks, term.parts))
    return term.word in (None, SUM, NEGATIVE)
