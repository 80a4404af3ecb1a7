"""How calls of the claim language look on paper: norms, sums, determinants, quantifiers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from symkernel.claims.vocabulary import BY_FORM
from symkernel.render import latex
from symkernel.render.boxes import SCRIPT, Piece, Pieces, glued, piece, separated
from symkernel.spaces.builtins import CALLS, FOLDS
from symkernel.syntax.tree import Node, literal, name

if TYPE_CHECKING:
    from symkernel.render.latex import Printer

Printed = tuple[Pieces, int]
_NAMED = {
    "det": r"\det",
    "exp": r"\exp",
    "sin": r"\sin",
    "cos": r"\cos",
    "tanh": r"\tanh",
    "min": r"\min",
    "max": r"\max",
}
_BIG = {"sum": r"\sum", "prod": r"\prod", "min": r"\min", "max": r"\max"}
_COUNTS = {"steps": "T", "members": "n"}
_AS_FUNCTIONS = ("k", "phi", "variance", "project")


def space(printer: Printer, kernel: Node | None) -> str:
    return rf"\mathcal{{H}}_{{{printer.tex(kernel or name('K'), flat=True)}}}"


def printed(printer: Printer, node: Node, flat: bool) -> Printed | None:
    """None for a function that is applied like any other."""
    label, arguments = node.label, node.children
    if label in FOLDS and arguments and arguments[0].kind == "each" and (found := _fold(printer, node, flat)):
        return found
    if label == "where":
        return _where(printer, node, flat)
    if found := _bracketed(printer, node, flat) or _scripted(printer, node, flat):
        return found
    if label == "det" and len(arguments) == 1 and arguments[0].kind == "matrix":
        return printer.led(r"\det", printer.at(arguments[0], flat=flat)), latex.OPEN_RIGHT
    if label == "log" or label in _NAMED:
        head = [piece(_NAMED.get(label) or printer.notation("log"))]
        return printer.applied(head, arguments, flat).pieces, latex.SCRIPTED
    is_word = label in CALLS or (label in BY_FORM["call"] and label not in _AS_FUNCTIONS)
    return printer.operator("tr" if label == "trace" else label, arguments, flat) if is_word else None


def _bracketed(printer: Printer, node: Node, flat: bool) -> Printed | None:
    label, parts = node.label, node.children
    if label in ("dist", "dist2") and len(parts) == 2:
        inner = printer.at(Node("sum", parts, ("+", "-")), flat=flat)
        return printer.fenced(inner, r"\|", r"\|", Piece("^2", 5) if label == "dist2" else None), latex.SCRIPTED
    if label == "dot" and len(parts) == 2:
        return printer.fenced(printer.listed(parts, flat), r"\langle", r"\rangle"), latex.ATOM
    if label == "abs" and len(parts) == 1:
        return printer.fenced(printer.at(parts[0], flat=flat), "|", "|"), latex.ATOM
    count = {"norm2": 1, "inner": 2, "member": 1}.get(label)
    if count is None or len(parts) not in (count, count + 1):
        return None
    home = piece(space(printer, parts[count] if len(parts) > count else None))
    if home.width > printer.room / 2:
        return None
    if label == "member":
        return [*printer.at(parts[0], latex.SUM, flat=flat), glued([piece(r"\in"), home])], latex.RELATION
    script = Piece(f"_{{{home.tex}}}" + "^2" * (label == "norm2"), home.width * SCRIPT)
    left, right = (r"\|", r"\|") if label == "norm2" else (r"\langle", r"\rangle")
    return printer.fenced(printer.listed(parts[:count], flat), left, right, script), latex.SCRIPTED


def _scripted(printer: Printer, node: Node, flat: bool) -> Printed | None:
    if len(node.children) != 1:
        return None
    label, argument = node.label, node.children[0]
    if label in ("inv", "pinv"):
        return printer.raised(argument, Piece("^{-1}", 11) if label == "inv" else Piece("^{+}", 7), flat)
    if label == "dense":
        return printer.math(argument, flat)
    if label == "gram":
        script = printer.script("_", printer.at(argument, flat=True))
        return script and (printer.scripted(printer.symbol("G"), script), latex.ATOM)
    if label == "psd":
        is_kernel = argument.is_name("K") or (argument.kind == "item" and argument.label == "kernel")
        return [
            *printer.at(argument, latex.SUM, flat=flat),
            piece(r"\text{ is a kernel}" if is_kernel else r"\succeq 0"),
        ], latex.RELATION
    if label == "in_domain":
        return [*printer.at(argument, latex.SUM, flat=flat), piece(r"\in \mathcal{X}")], latex.RELATION
    if label == "sqrt":
        inner = glued(printer.at(argument, flat=flat))
        if inner.width + 12 > printer.room:
            return printer.raised(argument, Piece("^{1/2}", 14), flat)
        return [Piece(rf"\sqrt{{{inner.tex}}}", inner.width + 12, inner.tall)], latex.SCRIPTED
    if label == "exp" and argument.size < 12 and (literal(argument) is not None or not flat):
        script = printer.script("^", printer.at(argument, flat=True))
        return script and (printer.scripted([piece(r"\mathrm{e}")], script), latex.SCRIPTED)
    return None


def clauses(printer: Printer, nodes: Sequence[Node]) -> Pieces:
    """Such as 1 ≤ s ≤ T, s ≠ t."""
    parts = []
    for clause in nodes:
        source = clause.children[0]
        if clause.kind == "when":
            parts.append(printer.at(source, latex.RELATION, flat=True))
        elif source.kind == "name" and source.label in _COUNTS:
            parts.append(
                [piece(rf"1 \le {printer.notation(clause.label)} \le {printer.notation(_COUNTS[source.label])}")]
            )
        else:
            parts.append(
                printer.led(rf"{printer.notation(clause.label)} \in", printer.at(source, latex.SUM, flat=True))
            )
    return separated(parts, r",\ ")


def _limits(printer: Printer, nodes: Sequence[Node]) -> tuple[Piece, Piece] | None:
    """What stands under and over a big operator."""
    sources = {
        clause.children[0].label if clause.kind == "for" and clause.children[0].kind == "name" else None
        for clause in nodes
    }
    if len(sources) == 1 and (source := sources.pop()) in _COUNTS:
        variables = ", ".join(printer.notation(clause.label) for clause in nodes)
        under, over = piece(f"{variables} = 1"), piece(printer.notation(_COUNTS[source]))
    else:
        under, over = glued(clauses(printer, nodes)), piece("")
    return (under, over) if under.width < printer.room / 2 else None


def _fold(printer: Printer, node: Node, flat: bool) -> Printed | None:
    (body, *rest), label = node.children[0].children, node.label
    if label in ("all", "any"):
        words = piece(rf"\ \text{{ for {'all' if label == 'all' else 'some'} }}")
        inner = printer.whole(printer.at(body, latex.RELATION, flat=flat))
        return [*inner, *printer.whole([words, *clauses(printer, rest)])], latex.LOGIC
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
    return [operator, *printer.at(body, latex.PRODUCT, flat=flat)], latex.OPEN_RIGHT


def _where(printer: Printer, node: Node, flat: bool) -> Printed:
    """The expression in square brackets, with its changes as a subscript."""
    changes = []
    for change in node.children[1:]:
        old = {"ridge": "a", "outcomes": "Y", "target": "f", "weights": "w"}.get(change.label)
        before = printer.notation(old) + r" \to" if old else r"\text{steps }"
        changes.append(printer.led(before, printer.at(change.children[0], latex.SUM, flat=True)))
    inner, listed = printer.at(node.children[0], flat=flat), separated(changes, r",\ ")
    script = printer.script("_", listed)
    if script is None:
        return printer.fenced([*inner, piece(r"\text{ with }"), *listed], "[", "]"), latex.ATOM
    return printer.fenced(inner, "[", "]", script), latex.ATOM
