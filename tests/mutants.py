"""The near neighbours of a claim: each differs from it in one sign, constant, index, comparison or hypothesis.

Nothing is random. A label names the change and not its place in the tree, so it outlives edits elsewhere in the claim.
"""

from collections import Counter
from typing import NamedTuple

from symkernel.language.formulas import Formula
from symkernel.language.parser import parse
from symkernel.language.surface import Node
from symkernel.language.unparser import unparse
from symkernel.problems.claim import IMPLICIT, Claim
from symkernel.problems.preparation import prepare
from symkernel.problems.problem import Problem

OTHER_SIGN = {"+": "-", "-": "+"}
OTHER_RELATIONS = {"<=": ["<", ">="], "<": ["<=", ">"], ">=": [">", "<="], ">": [">=", "<"], "==": ["!="], "!=": ["=="]}


class Mutant(NamedTuple):
    """`kind` is sign, constant, index, comparison or hypothesis. No two mutants of a claim share a `label`."""

    kind: str
    label: str
    claim: Claim


def mutants(claim):
    """Those of the statement, then those of its macros, then the claim without each hypothesis.

    Each is a plain Claim, even that of a theorem, so that nothing can take it for the theorem by its name.
    """
    constants = getattr(claim, "constants", ())
    let = {**claim.let, **getattr(claim, "settings", {})}
    assume = {label: text for label, text in claim.assume.items() if label not in claim.dropped}
    parts = {"statement": claim.statement, "assume": assume, "let": let, "given": claim.given, "dropped": claim.dropped}
    found = [(kind, label, {"statement": text}) for kind, label, text in formula_mutants(claim.statement)]
    for macro in (macro for macro in let if macro not in constants):
        for kind, label, text in formula_mutants(let[macro]):
            found.append((kind, f"{macro}: {label}", {"let": {**let, macro: text}}))
    for label, text in assume.items():
        # A constant's default meets its hypothesis whatever the data, so the constant is set free as well.
        freed = [constant for constant in constants if constant in text.names()]
        rest = {key: other for key, other in assume.items() if key != label}
        changes = {
            "assume": rest | {constant: Formula.of(f"{constant} >= 0") for constant in freed},
            "let": {macro: body for macro, body in let.items() if macro not in freed},
            "dropped": claim.dropped | {str(text)}.intersection(IMPLICIT),
        }
        found.append(("hypothesis", f"without {label}", changes))
    implicit = {hypothesis.text for hypothesis in prepare(claim, Problem(), is_open=True).hypotheses}
    for text in IMPLICIT:
        if text in implicit and Formula.of(text) not in assume.values():
            found.append(("hypothesis", f"without {text}", {"dropped": claim.dropped | {text}}))
    seen, result = Counter(), []
    for kind, label, changes in found:
        seen[label] += 1
        result.append(Mutant(kind, label + f" #{seen[label]}" * (seen[label] > 1), Claim(**parts | changes)))
    return result


def formula_mutants(formula):
    """The kind, the label and the whole changed formula of each single change."""
    return [(kind, label, Formula(tree)) for kind, label, tree in _tree_mutants(parse(str(formula)))]


def _tree_mutants(node, bound=()):
    """`bound` are the indices in scope."""
    yield from _own_changes(node, bound)
    variables = [clause.label for clause in node.children if clause.kind == "for"]
    for place, child in enumerate(node.children):
        earlier = [clause.label for clause in node.children[:place] if clause.kind == "for"]
        for kind, label, changed in _tree_mutants(child, (*bound, *(earlier if place else variables))):
            yield kind, label, _with_child(node, place, changed)


def _own_changes(node, bound):
    if node.kind == "negative":
        yield "sign", f"{unparse(node)} -> {unparse(node.children[0])}", node.children[0]
    if node.kind == "sum":
        for place, sign in list(enumerate(node.label))[1:]:
            term, other = unparse(node.children[place]), OTHER_SIGN[sign]
            yield "sign", f"{sign} {term} -> {other}", _with_operator(node, place, other)
    if node.kind == "compare":
        for place, relation in enumerate(node.label):
            for other in OTHER_RELATIONS.get(relation, ()):
                yield "comparison", f"{relation} -> {other}", _with_operator(node, place, other)
    for place, child in enumerate(node.children):
        kind, others = "constant", []
        if child.kind == "number":
            others = [parse(str(child.label + 1)), parse(str(child.label - 1))]
        elif node.kind == "index" and place and child.kind == "name" and child.label in bound:
            kind, others = "index", [parse("1"), *(parse(label) for label in bound if label != child.label)]
        for other in others:
            changed = _with_child(node, place, other)
            yield kind, f"{unparse(node)} -> {unparse(changed)}", changed


def _with_child(node, place, child):
    return Node(node.kind, (*node.children[:place], child, *node.children[place + 1 :]), node.label)


def _with_operator(node, place, operator):
    return Node(node.kind, node.children, (*node.label[:place], operator, *node.label[place + 1 :]))
