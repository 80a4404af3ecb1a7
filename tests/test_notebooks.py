"""Every notebook runs, uses public names only, and is stored with outputs that read well on a repository page."""

import ast
import json
import re
import sys
from importlib import import_module
from pathlib import Path

import nbformat
import pytest

import symkernel
from notebooks.refresh import LESSONS, executed

ROOT = Path(__file__).parent.parent
PUBLIC_MODULES = ("exercises", "kernels", "oracle", "plots")
LARGEST_PICTURE = 100_000
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def read(path):
    return nbformat.read(path, as_version=4)


def cells(notebook, kind):
    return [cell for cell in notebook.cells if cell.cell_type == kind]


def outputs(notebook):
    return [output for cell in cells(notebook, "code") for output in cell.outputs]


def pictures(notebook):
    return [output.data["image/png"] for output in outputs(notebook) if "image/png" in output.get("data", {})]


def private_names(source):
    for node in ast.walk(ast.parse(source)):
        names = []
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names = [prefix + alias.name for alias in node.names]
        elif isinstance(node, ast.Attribute):
            names = [("symkernel." if ast.unparse(node.value) in PUBLIC_MODULES else "") + ast.unparse(node)]
            if node.attr.startswith("_"):
                yield node.attr
        yield from (name for name in names if name.startswith("symkernel.") and not is_public(*name.split(".")[1:]))


def is_public(first, *rest):
    if first not in PUBLIC_MODULES:
        return first in symkernel.__all__
    module = import_module(f"symkernel.{first}")
    return not rest or rest[0] in getattr(module, "__all__", dir(module))


def test_the_lessons_are_numbered_and_listed():
    assert len(LESSONS) >= 6
    assert [path.name[:3] for path in LESSONS] == [f"{number:02}_" for number in range(1, len(LESSONS) + 1)]
    page = (ROOT / "docs/notebooks.md").read_text(encoding="utf-8")
    assert [path.name for path in LESSONS if path.name not in page] == []


@each_lesson
def test_it_runs_in_this_python(path, tmp_path):
    notebook = read(path)
    notebook.cells.append(nbformat.v4.new_code_cell(f"import sys; assert sys.prefix == {sys.prefix!r}"))
    fresh = executed(notebook, tmp_path)
    assert [output.text for output in outputs(fresh) if output.get("name") == "stderr"] == []
    assert len(pictures(fresh)) == len(pictures(read(path)))


@each_lesson
def test_it_uses_public_names_only(path):
    assert [name for cell in cells(read(path), "code") for name in private_names(cell.source)] == []


@pytest.mark.parametrize(
    "source",
    ["from symkernel.api import kernel", "import symkernel.exact", "symkernel.claims", "run._problem", "plots.View"],
)
def test_a_private_name_is_noticed(source):
    assert list(private_names(source))


@each_lesson
def test_its_outputs_are_stored_and_tell_nothing_of_the_machine(path):
    notebook = read(path)
    nbformat.validate(notebook)
    code = cells(notebook, "code")
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert not any("execution" in cell.metadata for cell in code)
    assert all(len(picture) * 3 / 4 < LARGEST_PICTURE for picture in pictures(notebook))
    for output in outputs(notebook):
        assert output.output_type != "error" and output.get("name") != "stderr"
        text = json.dumps([output.get("text"), *(v for k, v in output.get("data", {}).items() if k != "image/png")])
        assert not re.search(r"/(home|tmp|usr|Users)/|site-packages| at 0x|\d\d:\d\d:\d\d|\d (ms|seconds)\b", text)


@each_lesson
def test_it_has_pictures_and_exercises_whose_answers_are_asserted(path):
    notebook = read(path)
    prose = "\n".join(cell.source for cell in cells(notebook, "markdown"))
    assert pictures(notebook) and "## Exercises" in prose
    start = next(place for place, cell in enumerate(notebook.cells) if "## Solution" in cell.source)
    assert any("assert " in cell.source for cell in notebook.cells[start:] if cell.cell_type == "code")
    assert [
        link for link in re.findall(r"\]\(([\w./-]+\.(?:ipynb|md))", prose) if not (path.parent / link).exists()
    ] == []
