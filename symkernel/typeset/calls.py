"""How calls of the claim language look on paper: norms, sums, determinants, quantifiers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from symkernel.evaluation.builtins import CALLS, FOLDS
from symkernel.language.tree import Node, literal, name, number
from symkernel.problems.vocabulary import BY_FORM
from symkernel.typeset.boxes import SCRIPT, Piece, Pieces, glued, piece, separated
from symkernel.typeset.notation import EULER, SPACE, Thing
from symkernel.typeset.scopes import local
from symkernel.typeset.typesetting import ATOM, LOGIC, OPEN_RIGHT, PRODUCT, RELATION, SCRIPTED, SUM, Math

if TYPE_CHECKING:
    from symkernel.typeset.latex import Printer

_NAMED = ("det", "exp", "sin", "cos", "tanh", "min", "max")
_BIG = {"sum": r"\sum", "prod": r"\prod", "min": r"\min", "max": r"\max"}
_COUNTS = {"steps": "T", "members": "n"}
_AS_FUNCTIONS = ("k", "phi", "variance", "project")


def space(printer: Printer, kernel: Node | None) -> str:
    return f"{printer.word(SPACE.label).tex}_{{{printer.tex(kernel or name('K'), flat=True)}}}"


def printed(printer: Printer, node: Node, flat: bool) -> Math | None:
    """None for a function that is applied like any other."""
    label, arguments = node.label, node.children
    # A second argument is a default, which a big operator has no place for.
    if label in FOLDS and len(arguments) == 1 and arguments[0].kind == "each" and (found := _fold(printer, node, flat)):
        return found
    if label == "where":
        return _where(printer, node, flat)
    if found := _bracketed(printer, node, flat) or _scripted(printer, node, flat):
        return found
    if label == "det" and len(arguments) == 1 and arguments[0].kind == "matrix":
        return Math(printer.led(r"\det", printer.at(arguments[0], flat=flat)), OPEN_RIGHT)
    if label == "log" or label in _NAMED:
        head = [printer.word("log") if label == "log" else piece(f"\\{label}")]
        return Math(printer.applied(head, arguments, flat).pieces, SCRIPTED)
    is_word = label in CALLS or (label in BY_FORM["call"] and label not in _AS_FUNCTIONS)
    return printer.operator("tr" if label == "trace" else label, arguments, flat) if is_word else None


def _bracketed(printer: Printer, node: Node, flat: bool) -> Math | None:
    label, parts = node.label, node.children
    if label in ("dist", "dist2") and len(parts) == 2:
        inner = printer.at(Node("sum", parts, ("+", "-")), flat=flat)
        return Math(printer.fenced(inner, r"\|", r"\|", Piece("^2", 5) if label == "dist2" else None), SCRIPTED)
    if label == "dot" and len(parts) == 2:
        return Math(printer.fenced(printer.listed(parts, flat), r"\langle", r"\rangle"), ATOM)
    if label == "abs" and len(parts) == 1:
        return Math(printer.fenced(printer.at(parts[0], flat=flat), "|", "|"), ATOM)
    count = {"norm2": 1, "inner": 2, "member": 1}.get(label)
    if count is None or len(parts) not in (count, count + 1):
        return None
    home = piece(space(printer, parts[count] if len(parts) > count else None))
    if home.width > printer.room / 2:
        return None
    if label == "member":
        return Math([*printer.at(parts[0], SUM, flat=flat), glued([piece(r"\in"), home])], RELATION)
    script = Piece(f"_{{{home.tex}}}" + "^2" * (label == "norm2"), home.width * SCRIPT)
    left, right = (r"\|", r"\|") if label == "norm2" else (r"\langle", r"\rangle")
    return Math(printer.fenced(printer.listed(parts[:count], flat), left, right, script), SCRIPTED)


def _scripted(printer: Printer, node: Node, flat: bool) -> Math | None:
    if len(node.children) != 1:
        return None
    label, argument = node.label, node.children[0]
    if label in ("inv", "pinv"):
        return printer.raised(argument, Piece("^{-1}", 11) if label == "inv" else Piece("^{+}", 7), flat)
    if label == "reversed" and printer.is_word(argument, "steps"):
        return printer.run(name("T"), number(1))
    if label == "dense":
        return printer.math(argument, flat)
    if label == "gram":
        script = printer.script("_", printer.at(argument, flat=True))
        return printer.subscripted(Thing("word", "G"), script) if script else None
    if label == "psd":
        is_kernel = argument.is_name("K") or (argument.kind == "item" and argument.label == "kernel")
        words = piece(r"\text{ is a kernel}" if is_kernel else r"\succeq 0")
        return Math([*printer.at(argument, SUM, flat=flat), words], RELATION)
    if label == "in_domain":
        return Math([*printer.at(argument, SUM, flat=flat), piece(r"\text{ is in the domain}")], RELATION)
    if label == "sqrt":
        inner = glued(printer.at(argument, flat=flat))
        if inner.width + 12 > printer.room:
            return printer.raised(argument, Piece("^{1/2}", 14), flat)
        return Math([Piece(rf"\sqrt{{{inner.tex}}}", inner.width + 12, inner.tall)], SCRIPTED)
    is_short = argument.size < 12 and (literal(argument) is not None or not flat)
    if label == "exp" and is_short and EULER not in printer.notation.moved:
        script = printer.script("^", printer.at(argument, flat=True))
        return Math(printer.scripted(printer.symbol(EULER).pieces, script), SCRIPTED) if script else None
    return None


def clauses(printer: Printer, nodes: Sequence[Node]) -> Pieces:
    """Such as 1 ≤ s ≤ T, s ≠ t."""
    parts = []
    for clause in nodes:
        source = clause.children[0]
        if clause.kind == "when":
            parts.append(printer.at(source, RELATION, flat=True))
            continue
        variable = printer.tex(local(clause.label))
        if printer.is_word(source, *_COUNTS):
            parts.append([piece(rf"1 \le {variable} \le {printer.word(_COUNTS[source.label]).tex}")])
        else:
            parts.append(printer.led(rf"{variable} \in", printer.at(source, SUM, flat=True)))
    return separated(parts, r",\ ")


def _limits(printer: Printer, nodes: Sequence[Node]) -> tuple[Piece, Piece] | None:
    """What stands under and over a big operator."""
    source = nodes[0].children[0]
    is_shared = all(clause.kind == "for" and clause.children[0] == source for clause in nodes)
    if is_shared and printer.is_word(source, *_COUNTS):
        variables = ", ".join(printer.tex(local(clause.label)) for clause in nodes)
        under, over = piece(f"{variables} = 1"), printer.word(_COUNTS[source.label])
    else:
        under, over = glued(clauses(printer, nodes)), piece("")
    return (under, over) if under.width < printer.room / 2 else None


def _fold(printer: Printer, node: Node, flat: bool) -> Math | None:
    (body, *rest), label = node.children[0].children, node.label
    if label in ("all", "any"):
        words = piece(rf"\ \text{{ for {'all' if label == 'all' else 'some'} }}")
        inner = printer.whole(printer.at(body, RELATION, flat=flat))
        return Math([*inner, *printer.whole([words, *clauses(printer, rest)])], LOGIC)
    if label in ("min", "max"):
        under = glued(clauses(printer, rest))
        limits = (under, piece("")) if under.width < printer.room / 2 else None
    else:
        limits = _limits(printer, rest)
    if limits is None:
        return None
    under, over = limits
    tex = f"{_BIG[label]}_{{{under.tex}}}" + (f"^{{{over.tex}}}" if over.tex else "")
    width = max(under.width, over.width) * SCRIPT
    operator = Piece(tex, 22 + width if flat else max(22, width) + 2, True)
    return Math([operator, *printer.at(body, PRODUCT, flat=flat)], OPEN_RIGHT)


def _where(printer: Printer, node: Node, flat: bool) -> Math:
    """The expression in square brackets, with its changes as a subscript."""
    changes = []
    for change in node.children[1:]:
        old = {"ridge": "a", "outcomes": "Y", "target": "f", "weights": "w"}.get(change.label)
        before = printer.word(old).tex + r" \to" if old else r"\text{steps }"
        changes.append(printer.led(before, printer.at(change.children[0], SUM, flat=True)))
    return printer.qualified(node.children[0], separated(changes, r",\ "), flat)
