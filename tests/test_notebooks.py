"""Every notebook runs, uses public names only, and is stored with outputs that read well on a repository page."""

import ast
import builtins
import json
import re
import sys
from importlib import import_module
from pathlib import Path

import nbformat
import pytest

import symkernel
from notebooks.refresh import LESSONS, WIDGET, executed, solutions

ROOT = Path(__file__).parent.parent
PUBLIC_MODULES = ("exercises", "kernels", "oracle", "plots")
LARGEST_PICTURE = 100_000
VERBS = ("check", "prove", "search", "verify")
VERDICT = re.compile(r"^(?:\*\*)?(holds \(scope: \w+\)|refuted|undecided|inapplicable):", re.MULTILINE)
# A widget catches the errors of its function, so the sign of success is a new picture at each end of each slider.
DRAG = """
drawn = [explore.widget.result]
for slider in explore.widget.kwargs_widgets:
    for end in (slider.options[-1], slider.options[0]):
        slider.value = end
        drawn.append(explore.widget.result)
print(len(set(drawn)), "pictures")  # expect: 5 pictures
"""
each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def read(path):
    return nbformat.read(path, as_version=4)


def cells(notebook, kind):
    return [cell for cell in notebook.cells if cell.cell_type == kind]


def outputs(notebook):
    return [output for cell in cells(notebook, "code") for output in cell.outputs]


def pictures(notebook):
    return [output.data["image/png"] for output in outputs(notebook) if "image/png" in output.get("data", {})]


def shown(output):
    data = output.get("data", {})
    return data.get("text/markdown") or data.get("text/plain") or output.get("text", "")


def runs(notebook):
    """Each piece of code, in a cell or in a solution, with the text that it shows."""
    plain = [(cell.source, "\n".join(map(shown, cell.outputs))) for cell in cells(notebook, "code")]
    return plain + [(match["code"], match["shown"]) for _, match in solutions(notebook)]


def surprises(source, text):
    """Where the output falls short. A verdict is to hold, unless a comment `# expect: …` says otherwise."""
    nodes, verdicts = list(ast.walk(ast.parse(source))), VERDICT.findall(text)
    expected = re.findall(r"# expect: (.*)", source)
    if any(isinstance(node, ast.Assert) for node in nodes):
        yield "an assert shows nothing"
    if sum(isinstance(node, ast.Call) and ast.unparse(node.func) in VERBS for node in nodes) > len(verdicts):
        yield "a verdict is not shown"
    failed = [verdict for verdict in verdicts if not verdict.startswith("holds")]
    if failed != [words for words in expected if VERDICT.match(f"{words}:")]:
        yield f"the verdicts are {verdicts}"
    yield from (f"it does not show {words}" for words in expected if words not in text)


def names(source):
    """The names that the code reads, and those that it binds."""
    nodes = list(ast.walk(ast.parse(source)))
    variables = [node for node in nodes if isinstance(node, ast.Name)]
    bound = {node.id for node in variables if isinstance(node.ctx, ast.Store)}
    bound |= {
        getattr(node, "asname", None) or node.name for node in nodes if isinstance(node, ast.alias | ast.FunctionDef)
    }
    return {node.id for node in variables} - bound, bound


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
    last = f"import sys; print(sys.prefix == {sys.prefix!r})  # expect: True"
    if any("@interact" in source for source, _ in runs(notebook)):
        last += DRAG
    notebook.cells.append(nbformat.v4.new_code_cell(last))
    fresh = executed(notebook, tmp_path)
    assert [output.text for output in outputs(fresh) if output.get("name") == "stderr"] == []
    assert len(pictures(fresh)) == len(pictures(read(path)))
    assert [(source, fault) for source, text in runs(fresh) for fault in surprises(source, text)] == []
    verdicts = [[VERDICT.findall(text) for source, text in runs(own) if source != last] for own in (fresh, read(path))]
    assert verdicts[0] == verdicts[1]


@pytest.mark.parametrize(
    ("source", "good", "bad"),
    [
        ("check(claim)", "**holds (scope: instance):** on this data.", "**refuted:** on this data."),
        ("check(claim)  # expect: refuted", "refuted: 1 == 2", "holds (scope: instance): not refuted"),
        ("prove(claim)  # expect: scope: all", "holds (scope: all): p", "holds (scope: size): p"),
        ("check(p)\ncheck(q)", "holds (scope: all): p\nholds (scope: all): q", "holds (scope: all): q"),
    ],
)
def test_a_wrong_or_hidden_verdict_is_noticed(source, good, bad):
    assert not list(surprises(source, good))
    assert list(surprises(source, bad))
    assert list(surprises(f"assert True\n{source}", good))


def test_a_solution_is_run_and_its_old_output_replaced(tmp_path):
    folded = "<details>\n\n```python\nprint(n + 1)\n```\n\n*Output:*\n\n```text\n{}\n```\n\n</details>"
    lesson = [nbformat.v4.new_code_cell("n = 6"), nbformat.v4.new_markdown_cell(folded.format("stale"))]
    fresh = executed(nbformat.v4.new_notebook(cells=lesson), tmp_path)
    assert [cell.source for cell in fresh.cells] == ["n = 6", folded.format(7)]


@each_lesson
def test_it_uses_public_names_only(path):
    assert [name for source, _ in runs(read(path)) for name in private_names(source)] == []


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
    code = [cell for cell in cells(notebook, "code") if cell.source]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert [fault for source, text in runs(notebook) for fault in surprises(source, text)] == []
    assert not any("execution" in cell.metadata for cell in code)
    assert all(len(picture) * 3 / 4 < LARGEST_PICTURE for picture in pictures(notebook))
    for output in outputs(notebook):
        assert output.output_type != "error" and output.get("name") != "stderr"
        assert WIDGET not in output.get("data", {})
        text = json.dumps([output.get("text"), *(v for k, v in output.get("data", {}).items() if k != "image/png")])
        assert not re.search(r"/(home|tmp|usr|Users)/|site-packages| at 0x|\d\d:\d\d:\d\d|\d (ms|seconds)\b", text)


@each_lesson
def test_it_has_pictures_and_exercises_with_room_to_work_and_folded_solutions(path):
    notebook = read(path)
    prose = "\n".join(cell.source for cell in cells(notebook, "markdown"))
    assert pictures(notebook) and "## Exercises" in prose
    places = [place for place, cell in enumerate(notebook.cells) if cell.source.startswith("**Exercise ")]
    assert places and [notebook.cells[place + 2] for place in places] == [cell for cell, _ in solutions(notebook)]
    assert {(notebook.cells[place + 1].cell_type, notebook.cells[place + 1].source) for place in places} == {
        ("code", "")
    }
    assert all(match["shown"].partition("*Output:*")[2].strip() for _, match in solutions(notebook))
    assert all(
        pictures(nbformat.v4.new_notebook(cells=[cell]))
        for cell in cells(notebook, "code")
        if "@interact" in cell.source
    )
    assert [
        link for link in re.findall(r"\]\(([\w./-]+\.(?:ipynb|md))", prose) if not (path.parent / link).exists()
    ] == []


@each_lesson
def test_no_solution_needs_another(path):
    notebook = read(path)
    known = {"display", *dir(builtins)}.union(*(names(cell.source)[1] for cell in cells(notebook, "code")))
    assert [name for _, match in solutions(notebook) for name in names(match["code"])[0] - known] == []
