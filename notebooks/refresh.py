"""Run notebooks and store their outputs: `python notebooks/refresh.py [NOTEBOOK ...]`, by default all of them."""

import os
import re
import sys
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbformat import NotebookNode

LESSONS = sorted(Path(__file__).parent.glob("*.ipynb"))
# A solution is Markdown, since only that folds in every viewer. What its code shows is written after the code.
SOLUTION = re.compile(r"(?P<head><details>.*?```python\n(?P<code>.*?)\n```\n)(?P<shown>.*)</details>", re.DOTALL)
WIDGET = "application/vnd.jupyter.widget-view+json"
WIDGET_STATES = "application/vnd.jupyter.widget-state+json"


def solutions(notebook: NotebookNode) -> list[tuple[NotebookNode, re.Match[str]]]:
    prose = [cell for cell in notebook.cells if cell.cell_type == "markdown"]
    return [(cell, match) for cell in prose if (match := SOLUTION.fullmatch(cell.source))]


def executed(notebook: NotebookNode, folder: Path) -> NotebookNode:
    """The notebook with fresh outputs, in its solutions too, and with nothing that tells when or where it ran."""
    notebook = deepcopy(notebook)
    folded, end = solutions(notebook), len(notebook.cells)
    # The solutions run last, so that the lesson's own cells are numbered without gaps.
    notebook.cells += [nbformat.v4.new_code_cell(match["code"]) for _, match in folded]
    run(notebook, folder)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if not is_blank(output)]
    for (cell, match), ran in zip(folded, notebook.cells[end:]):
        cell.source = "\n".join([match["head"], "*Output:*\n", *map(as_markdown, ran.outputs), "</details>"])
    del notebook.cells[end:]

    widgets = notebook.metadata.get("widgets", {}).get(WIDGET_STATES, {}).get("state", {})
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
        if cell.cell_type == "code":
            cell.outputs = [still for output in cell.outputs for still in without_widgets(output, widgets)]
    notebook.metadata = nbformat.from_dict(
        {
            "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
            "language_info": {"name": "python"},
        }
    )
    return notebook


def run(notebook: NotebookNode, folder: Path) -> None:
    # With no folders to look in, Jupyter finds no installed kernel and starts this very Python.
    manager = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(notebook, manager, timeout=300, record_timing=False, coalesce_streams=True)
    with TemporaryDirectory() as sockets:
        if os.name == "posix":  # files in a private folder, and no open port
            manager.transport, manager.ip = "ipc", f"{sockets}/kernel"
        client.execute(cwd=str(folder), cleanup_kc=True)


def is_blank(output: NotebookNode) -> bool:
    """A report of progress leaves an empty output behind, and only where the machine was slow."""
    return not any(map(bool, output.get("data", {}).values())) and not output.get("text", "").strip()


def as_markdown(output: NotebookNode) -> str:
    data = output.get("data", {})
    if "image/png" in data or output.get("name") == "stderr":
        raise ValueError(f"a solution can show no picture and no warning: {output.get('text') or data['text/plain']}")
    typeset = data.get("text/markdown") or data.get("text/latex")
    return (
        f"{typeset.strip()}\n" if typeset else f"```text\n{(output.get('text') or data['text/plain']).rstrip()}\n```\n"
    )


def without_widgets(output: NotebookNode, widgets: dict[str, NotebookNode]) -> Iterator[NotebookNode]:
    """A widget needs a kernel, so what it has drawn is stored in its place."""

    def drawn(model: str) -> Iterator[NotebookNode]:
        state = widgets[model.removeprefix("IPY_MODEL_")]["state"]
        yield from map(nbformat.from_dict, state.get("outputs", []))
        for child in state.get("children", []):
            yield from drawn(child)

    view = output.get("data", {}).get(WIDGET)
    yield from drawn(view["model_id"]) if view else [output]


if __name__ == "__main__":
    for path in list(map(Path, sys.argv[1:])) or LESSONS:
        nbformat.write(executed(nbformat.read(path, as_version=4), path.parent), path)
        print(path.name)
