"""Run notebooks and store their outputs: `python notebooks/refresh.py [NOTEBOOK ...]`, by default all of them."""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient

LESSONS = sorted(Path(__file__).parent.glob("*.ipynb"))


def executed(notebook: nbformat.NotebookNode, folder: Path) -> nbformat.NotebookNode:
    """The notebook with fresh outputs, and with nothing that tells when or where it ran."""
    # With no folders to look in, Jupyter finds no installed kernel and starts this very Python.
    manager = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(notebook, manager, timeout=300, record_timing=False, coalesce_streams=True)
    with TemporaryDirectory() as sockets:
        if os.name == "posix":  # files in a private folder, and no open port
            manager.transport, manager.ip = "ipc", f"{sockets}/kernel"
        client.execute(cwd=str(folder), cleanup_kc=True)
    notebook.metadata = nbformat.from_dict(
        {
            "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
            "language_info": {"name": "python"},
        }
    )
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
    return notebook


if __name__ == "__main__":
    for path in list(map(Path, sys.argv[1:])) or LESSONS:
        nbformat.write(executed(nbformat.read(path, as_version=4), path.parent), path)
        print(path.name)
