"""The Markdown cells of a Jupyter notebook, with the lines of the file on which they stand."""

from __future__ import annotations

import json
import json.scanner
import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

from symkernel.errors import InputError


class _Placed(str):
    line: int


def markdown_cells(text: str, name: str) -> Iterator[list[tuple[int, str]]]:
    """The lines of each cell. Those that share one line of the file have the same number."""
    notebook = _decoded(text, name)
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(cells, list) or not all(isinstance(cell, dict) for cell in cells):
        raise InputError(f"{name}:1: this is no notebook of format 4, with a list of cells. Save it from Jupyter.")
    for cell in cells:
        if cell.get("cell_type") != "markdown":
            continue
        source = cell.get("source", [])
        lines: list[tuple[int, str]] = []
        for string in source if isinstance(source, list) else [source]:
            if not isinstance(string, _Placed):
                raise InputError(f"{name}:{cell['cell_type'].line}: this cell has no text. Save it from Jupyter.")
            first, *rest = re.split(r"\r\n?|\n", string.encode(errors="replace").decode())
            number, begun = lines.pop() if lines else (0, "")
            lines += [(number if begun else string.line, begun + first), *((string.line, line) for line in rest)]
        yield lines


def _decoded(text: str, name: str) -> object:
    ends = [match.start() for match in re.finditer("\n", text)]
    decoder: Any = json.JSONDecoder()
    plain = decoder.parse_string

    def placed(source: str, start: int, strict: bool) -> tuple[str, int]:
        value, end = plain(source, start, strict)
        string = _Placed(value)
        string.line = bisect_left(ends, start) + 1
        return string, end

    # Only the scanner written in Python lets us see where a string stands.
    decoder.parse_string = placed
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    try:
        return decoder.decode(text)
    except (ValueError, RecursionError) as error:
        line, cause = getattr(error, "lineno", 1), getattr(error, "msg", "too long or too deeply nested")
        raise InputError(f"{name}:{line}: this is not valid JSON ({cause}). Save it from Jupyter.") from None
