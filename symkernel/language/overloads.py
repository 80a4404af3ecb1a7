"""Reading the calls whose arguments decide which word they are: `norm2`, `norm` and `project`."""

from __future__ import annotations

from symkernel.errors import InputError
from symkernel.language.context import KERNEL, KERNELS, POINTS
from symkernel.language.reader import Reader, quoted
from symkernel.language.surface import Node
from symkernel.language.terms import Term
from symkernel.language.words import word_named


def read_squared_norm(reader: Reader, node: Node) -> Term:
    """That of a column is its dot product with itself. Beside a kernel, a number is a constant function."""
    parts, context = list(map(reader.read, node.children[1:])), reader.scope.context
    sort, has_kernel = parts[0].sort, KERNEL in context or KERNELS in context
    is_column = sort.kind in ("matrix", "list", "point") or (sort.kind != "function" and not has_kernel)
    if len(parts) == 1 and is_column and not sort.of_x:
        return reader.applied(node, word_named("dot"), parts * 2)
    if not has_kernel:
        raise InputError(f"in {quoted(node)}: the norm of a function needs a kernel.")
    return reader.applied(node, word_named("norm2"), parts)


def read_norm(reader: Reader, node: Node) -> Term:
    return reader.applied(node, word_named("sqrt"), [read_squared_norm(reader, node)])


def read_projection(reader: Reader, node: Node) -> Term:
    parts = list(map(reader.read, node.children[1:]))
    if len(parts) == 1 and POINTS not in reader.scope.context:
        raise InputError(f"in {quoted(node)}: project(g) needs points. Give them, or write project(g, functions).")
    return reader.applied(node, word_named("project" if len(parts) == 1 else "projection"), parts)
