"""From a formula to a term: names are resolved, macros are expanded, and sorts, sizes and arities are checked.

Every part of the text is checked, whether or not evaluation would reach it. An error quotes the text at fault.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial

from symkernel.errors import InputError, LimitError, abridged, suggestion
from symkernel.language.arguments import argument, is_argument_name, place_of
from symkernel.language.building import applied, is_scalar_product, whole_literal
from symkernel.language.changes import read_where
from symkernel.language.formulas import FORMS, Formula, Use
from symkernel.language.kernel_formulas import read_kernel
from symkernel.language.lets import entries_of
from symkernel.language.operators import (
    APPLY,
    COMPARE,
    EACH,
    IF,
    INDEX,
    KERNEL_OF,
    NEGATIVE,
    POWER,
    ROOT,
    SUM,
    WHERE,
    is_pointwise,
)
from symkernel.language.reader import FORM_READERS, Reader, located, quoted
from symkernel.language.recurrences import read_recurrence
from symkernel.language.renumbering import require_one_meaning
from symkernel.language.scope import Scope
from symkernel.language.sizes import Sizes
from symkernel.language.sorts import NUMBER
from symkernel.language.substitution import replaced
from symkernel.language.surface import Node
from symkernel.language.terms import Binder, Clause, Number, Term, Variable
from symkernel.language.text import KINDS, text_of
from symkernel.language.unparser import unparse
from symkernel.language.words import Word

_SYNTAX = {kind: word for word, kind in KINDS.items()}
_ROOT_USAGE = "root takes a polynomial in one unknown with rational coefficients, as in root(z^2 - 2, 2)."


class Elaborator(Reader):
    """Reads formulas in one scope. What they show of the sizes collects in `sizes`, and their macros in `expansions`.

    With `folds_macros`, each macro stays a variable of its name, as a reader wants it.
    """

    def __init__(self, scope: Scope, sizes: Sizes | None = None, *, folds_macros: bool = False) -> None:
        super().__init__(scope, sizes)
        self.folds_macros = folds_macros
        self.expansions: dict[str, Term] = {}
        self._macro: tuple[str, frozenset[tuple[str, Term]]] | None = (
            None  # The macro under way, and the loops around it.
        )
        self._is_in_root = False
        self._known_macros: dict[object, Term] = {}

    def term(self, formula: Formula) -> Term:
        return self.read(formula._tree)

    def statement(self, formula: Formula) -> Term:
        """A term that must be true or false."""
        term = self.term(formula)
        try:
            self.sizes.require_truth(term.sort)
        except InputError as error:
            raise InputError(str(error).replace("it is", f"{quoted(formula._tree)} is", 1)) from None
        return term

    def read(self, node: Node) -> Term:
        match node.kind:
            case "number":
                return Number(node.label)
            case "name" | "word":
                meaning = self._meaning(node, "name")
                assert not isinstance(meaning, Formula)
                return self.applied(node, meaning, []) if isinstance(meaning, Word) else meaning
            case "apply" | "index" if node.head is not None:
                return self._bracketed(node, node.head)
            case "each":
                return self._comprehension(node)
            case "group":
                return self.read(node.children[0])
            case "if":
                value, condition, other = node.children
                return self.applied(node, IF, [self.read(value), self._condition(condition), self.read(other)])
            case "keyword":
                raise InputError(f"{node.label}= is not an option here. Write == for an equality.")
        return self.applied(node, _SYNTAX[node.kind], list(map(self.read, node.children)), node.label or ())

    def _condition(self, node: Node) -> Term:
        """In `g == 0`, a macro for `x^2 - 1` is a whole function. It is written as `(x^2 - 1)(x)` to show that."""
        term = self.read(node)
        if term.sort.kind == "condition" or not is_pointwise(term) or any(map(is_argument_name, Formula(node).names())):
            return term
        sides = [side for part in term.walk() if part.word is COMPARE for side in part.parts if side.sort.is_function]
        return replaced(term, {side: applied(side, argument("x", of_x=True)) for side in sides})

    def _meaning(self, node: Node, form: str) -> Term | Word | Formula:
        """Only a macro with arguments is left as a formula."""
        use = Use("word", node.label.key) if node.kind == "word" else Use(form, node.label)
        if node.kind == "name" and self._is_in_root and form == "name" and use.name not in self.scope.macros:
            return Variable(use.name, NUMBER, "bound")
        if node.kind == "name" and use.name in self.local_names:
            return self._local(use)
        if node.kind == "name" and use.name in self.recurrences:
            return self.recurrences[use.name]
        meaning = self.scope.meaning(use) or self.scope.new_symbol(use)
        if meaning is None:
            raise InputError(self.scope.complaint(Use(form, node.label.name) if node.kind == "word" else use))
        if isinstance(meaning, Variable) and meaning.role == "argument" and place_of(meaning):
            self.sizes.require_input(place_of(meaning), meaning.name)
        if isinstance(meaning, Variable) and self.is_resized:  # A given of size T keeps that of the whole problem.
            return Variable(meaning.name, meaning.sort.resized("T", None), meaning.role, meaning.serial)
        if not isinstance(meaning, Formula) or (meaning.takes_arguments and form != "name"):
            return meaning
        if meaning.takes_arguments:
            raise InputError(f"{use.name} is written {next(iter(entries_of({use.name: meaning})))}.")
        return self._expanded(use.name, meaning)

    def _local(self, use: Use) -> Term:
        """A macro may use the variable of a loop around it, unless its text has another meaning outside that loop."""
        term = self.local_names[use.name]
        is_from_outside = self._macro is not None and (use.name, term) in self._macro[1]
        if self._macro and is_from_outside and self.scope.is_reserved(use) and self.scope.meaning(use) != term:
            raise InputError(
                f"{self._macro[0]} uses {use.name}, which is both a name of the problem and the variable of a loop "
                f"around {self._macro[0]}. Give the loop's variable another name."
            )
        return term

    def _once(self, name: str, local_names: Mapping[str, Term], read: Callable[[], Term]) -> Term:
        """Macros that use each other twice over would take exponential time, so each is read once in each place."""
        names = tuple((label, term, term.sort) for label, term in {**self.recurrences, **local_names}.items())
        sizes, parts = (self.sizes.value("T"), self.sizes.ridge_sort), tuple(self.scope.context.values)
        key = name, names, self._is_in_root, self.is_resized, self.scope.genre, sizes, parts
        if key not in self._known_macros:
            self._known_macros[key] = read()
        return self._known_macros[key]

    def _expanded(self, name: str, body: Formula) -> Term:
        """A macro with no arguments, or a recurrence."""
        with self._inside(name):
            if body.is_recurrence:
                term = self._once(name, {}, partial(read_recurrence, self, name, body._tree))
            else:
                term = self._once(name, self.local_names, partial(self.read, body._tree))
        if not term.free.isdisjoint(self.recurrences.values()):
            return term  # It has a meaning only inside the recurrence that is being read.
        self.expansions.setdefault(name, term)
        return Variable(name, term.sort, "macro") if self.folds_macros and not self._is_in_root else term

    @contextmanager
    def _inside(self, macro: str, parameters: Container[str] = ()) -> Iterator[None]:
        around = frozenset(item for item in self.local_names.items() if item[0] not in parameters)
        try:
            with self.having(_macro=(macro, around)):
                yield
        except RecursionError:
            raise LimitError("the depth of the formula, with let expanded, is too large.") from None

    def _called(self, node: Node, name: str, macro: Formula) -> Term:
        """A macro with arguments. They are read here, so nothing in its body reaches them."""
        (brackets, parameters), arguments = macro._tree.label, node.children[1:]
        is_sliced = any(own.kind == "slice" for own in arguments)
        if (brackets == "()") != (node.kind == "apply") or len(arguments) != len(parameters) or is_sliced:
            raise InputError(f"in {quoted(node)}: {name} is written {next(iter(entries_of({name: macro})))}.")
        values = dict(zip(parameters, map(self.read, arguments)))
        with self._inside(name, parameters), self.binding(values), located(node):
            term = self._once(name, self.local_names, partial(self.read, macro._tree.children[0]))
            if WHERE in term.words:
                self._require_one_meaning(name, macro._tree.children[0], values)
            return term

    def _require_one_meaning(self, name: str, body: Node, arguments: Mapping[str, Term]) -> None:
        """An argument is an outer index to a `where` in the body, even if it is a plain number."""
        fixed = [label for label, term in arguments.items() if term.sort == NUMBER and not isinstance(term, Variable)]
        with self.binding({label: self.new_variable(label, NUMBER) for label in fixed}):
            try:
                general = self._once(name, self.local_names, partial(self.read, body))
            except InputError:  # The body fits these arguments only because of their values.
                return
        require_one_meaning(general)

    def _bracketed(self, node: Node, head: Node) -> Term:
        """A name with a bracket after it: a word with its arguments, or a value that is applied or indexed."""
        meaning, arguments = self._meaning(head, FORMS[node.kind]), node.children[1:]
        if isinstance(meaning, Formula):
            return self._called(node, head.label, meaning)
        if meaning is WHERE:
            return read_where(self, node)
        if isinstance(meaning, Word) and meaning.form != "name":
            marks = _marks(node, meaning)
            if meaning is ROOT:
                return self._root(node)
            if meaning is KERNEL_OF:
                return read_kernel(self, node)
            if meaning in FORM_READERS:
                return FORM_READERS[meaning](self, node)
            values = [own.children[0] if own.kind == "keyword" else own for own in arguments]
            return self.applied(node, meaning, list(map(self.read, values)), marks)
        value = self.applied(head, meaning, []) if isinstance(meaning, Word) else meaning
        if (
            node.kind == "apply"
            and isinstance(value, Variable)
            and (value.role, value.name) == ("argument", head.label)
        ):
            raise InputError(f"in {quoted(node)}: {value.name} takes no arguments. For a product, write *.")
        if value.sort == NUMBER and (isinstance(meaning, Word) or head.label in self.local_names):
            role = "a number" if isinstance(meaning, Word) else "the variable of a loop here"
            if node.kind == "apply" or isinstance(meaning, Word) or Use("item", head.label).word:
                raise InputError(f"in {quoted(node)}: {unparse(head)} is {role}. For a product, write *.")
        return self.applied(node, APPLY if node.kind == "apply" else INDEX, [value, *map(self.read, arguments)])

    def _comprehension(self, node: Node) -> Term:
        clauses = list[Clause]()
        with ExitStack() as loops:
            for clause in node.children[1:]:
                source, variable = (self.read if clause.kind == "for" else self._condition)(clause.children[0]), None
                if clause.kind == "for":
                    with located(clause):
                        variable = self.new_variable(clause.label, self.sizes.item(source.sort, "for"))
                    loops.enter_context(self.binding({clause.label: variable}))
                clauses.append((variable, source))
            body = self.read(node.children[0])
        return self.binder(node, EACH, body, clauses)

    def _root(self, node: Node) -> Term:
        """Every name in the polynomial, other than a macro, is taken for its unknown. So there must be just one."""
        with self.having(_is_in_root=True):
            polynomial = self.read(node.children[1])
        unknowns = list(polynomial.free)
        if len(unknowns) != 1 or unknowns[0].name == "pi" or not all(map(_is_polynomial_part, polynomial.walk())):
            raise InputError(f"in {quoted(node)}: {_ROOT_USAGE}")
        return self.binder(node, ROOT, polynomial, [(unknowns[0], self.read(node.children[2]))])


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


def _marks(node: Node, word: Word) -> tuple[str, ...]:
    """The keyword of each argument, or nothing if none has one. Refuses a wrong number of arguments."""
    marks = tuple(own.label if own.kind == "keyword" else "" for own in node.children[1:])
    count, keywords = marks.count(""), list(filter(None, marks))
    with located(node):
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
