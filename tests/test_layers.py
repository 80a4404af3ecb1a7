"""Rules about the source as a whole."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import symkernel

PACKAGE = Path(symkernel.__file__).parent
ORDER = [
    "errors",
    "limits",
    "deadline",
    "counting",
    "workers",
    "exact",
    "language",
    "checker",
    "evaluation",
    "spaces",
    "problems",
    "searching",
    "provers",
    "verbs",
    "typeset",
    "derivations",
    "tex",
    "proofreading",
    "api",
    "kernels",
    "oracle",
    "plots",
    "exercises",
    "cli",
]
ENTRY_POINTS = ["__init__", "__main__"]
BUILTINS_THAT_EXECUTE = {"eval", "exec", "compile", "__import__"}
UNTRUSTED_IN_SYMPY = {"sympify", "parse_expr", "simplify", "nsimplify", "equals", "lambdify"}


@pytest.fixture(scope="module")
def nodes():
    """Every node of the source, with its layer and its file."""
    return [
        (path.relative_to(PACKAGE).parts[0].removesuffix(".py"), path.name, node)
        for path in sorted(PACKAGE.rglob("*.py"))
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
    ]


def imported(node):
    if isinstance(node, ast.ImportFrom):
        return [f"{'.' * node.level}{node.module}.{alias.name}" for alias in node.names]
    return [alias.name for alias in node.names] if isinstance(node, ast.Import) else []


def test_every_folder_has_a_place_in_the_order(nodes):
    assert {"exact", "cli"} <= {layer for layer, _, _ in nodes} <= {*ORDER, *ENTRY_POINTS}


def test_a_folder_imports_only_from_those_before_it(nodes):
    upward = [
        (layer, file, module)
        for layer, file, node in nodes
        if layer in ORDER
        for module in imported(node)
        if module.startswith((".", "symkernel."))
        and module.split(".")[1] not in ["__version__", *ORDER[: ORDER.index(layer) + 1]]
    ]
    assert upward == []


def test_no_modules_import_each_other_in_a_circle():
    """An import counts even inside a function, or for a type alone."""
    paths = {
        ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
        for path in PACKAGE.rglob("*.py")
    }
    needs = {}
    for module, path in paths.items():
        names = {name for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))) for name in imported(node)}
        names -= {"symkernel.__version__"}
        needs[module] = {name if name in paths else name.rpartition(".")[0] for name in names} & paths.keys() - {module}
    assert "symkernel.language.terms" in needs["symkernel.language.building"]
    TopologicalSorter(needs).prepare()


def test_only_the_language_reads_the_surface_of_a_formula(nodes):
    def reads(node):
        surface = ("symkernel.language.surface", "symkernel.language.unparser", "symkernel.language.parser.parse")
        if isinstance(node, ast.Attribute):
            return node.attr == "_tree"
        return any(name.startswith(surface) or name.endswith(".as_surface") for name in imported(node))

    assert {layer for layer, _, node in nodes if reads(node)} == {"language"}


def test_one_place_makes_a_verdict(nodes):
    def makes(node):
        """The class of the Python interface only wraps a verdict that is made already."""
        if not isinstance(node, ast.Call):
            return False
        name, keywords = ast.unparse(node.func), {keyword.arg for keyword in node.keywords}
        return name.endswith("Verdict") or (name == "replace" and not keywords.isdisjoint({"status", "scope"}))

    assert {(layer, file) for layer, file, node in nodes if makes(node)} - {("api", "verdict.py")} == {
        ("verbs", "verdict.py")
    }


def test_the_tests_mirror_the_source():
    def folders(root, pattern):
        return {path.parent.relative_to(root) for path in root.rglob(pattern)}

    tested, sources = folders(Path(__file__).parent, "test_*.py"), folders(PACKAGE, "*.py")
    assert sources <= tested
    assert [folder for folder in tested - sources if not (PACKAGE / folder).with_suffix(".py").exists()] == []


def test_verdicts_do_not_rest_on_sympy_or_mpmath(nodes):
    deciding = ORDER[: ORDER.index("verbs") + 1]
    libraries = {module.split(".")[0] for layer, _, node in nodes if layer in deciding for module in imported(node)}
    assert "flint" in libraries
    assert not libraries & {"sympy", "mpmath"}


def test_only_the_command_line_prints(nodes):
    def prints(node):
        if isinstance(node, ast.Attribute):
            return ast.unparse(node) in ("sys.stdout", "sys.stderr")
        return isinstance(node, ast.Name) and node.id == "print"

    # A worker's standard streams are pipes to its caller.
    assert {layer for layer, _, node in nodes if prints(node)} == {"cli", "workers"}


def test_no_text_is_executed_and_nothing_is_simplified(nodes):
    def is_forbidden(node):
        if isinstance(node, ast.Name):
            return node.id in BUILTINS_THAT_EXECUTE | UNTRUSTED_IN_SYMPY
        if isinstance(node, ast.Attribute):
            return node.attr in UNTRUSTED_IN_SYMPY
        return any(module.split(".")[-1] in UNTRUSTED_IN_SYMPY for module in imported(node))

    assert [(layer, file, node.lineno) for layer, file, node in nodes if is_forbidden(node)] == []
