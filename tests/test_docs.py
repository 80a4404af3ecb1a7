"""Every example in the docstrings, the README, docs/ and examples/ runs, and the reference pages are complete."""

import doctest
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import symkernel
from symkernel import limits
from symkernel.language.operators import CHANGES
from symkernel.language.words import KERNEL_FORMULA, VOCABULARY
from symkernel.problems.problem_files import KEYS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PROBLEM_FILES = sorted(ROOT.glob("examples/*.toml"))
WORDS = [word for word in VOCABULARY.values() if word.form != "syntax"]


def text_of(path):
    return (ROOT / path).read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", text_of(page), re.MULTILINE | re.DOTALL)


def for_each(name, paths):
    return pytest.mark.parametrize(name, paths, ids=lambda path: path.relative_to(ROOT).as_posix())


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True, encoding="utf-8", timeout=300)


def run_command(line):
    program, *arguments = shlex.split(line)
    assert program == "symkernel"
    return python("-m", "symkernel", *arguments)


def assert_doctests_pass(tests):
    runner, report = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS), []
    for test in tests:
        runner.run(test, out=report.append)
    assert runner.tries
    assert not runner.failures, "".join(report)


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    """Examples may read examples/ and write files."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@for_each("source", [path for path in sorted(ROOT.glob("symkernel/**/*.py")) if ">>> " in text_of(path)])
def test_docstrings(source):
    module = import_module(".".join(source.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"))
    assert_doctests_pass(doctest.DocTestFinder().find(module, extraglobs={"symkernel": symkernel}))


@for_each("page", [page for page in PAGES if blocks(page, "pycon")])
def test_python_sessions(page):
    """The blocks of one page are one session."""
    session = "\n".join(blocks(page, "pycon"))
    assert_doctests_pass([doctest.DocTestParser().get_doctest(session, {}, page.name, str(page), 0)])


@for_each("page", [page for page in PAGES if blocks(page, "console")])
def test_console_sessions(page):
    for example in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.MULTILINE)[1:]:
        line, _, expected = example.partition("\n")
        result = run_command(line)
        output = result.stdout + result.stderr
        assert doctest.OutputChecker().check_output(expected, output, doctest.ELLIPSIS), f"$ {line}\n{output}"


@for_each("page", [page for page in PAGES if blocks(page, "toml")])
def test_a_problem_file_in_the_docs_is_one_of_the_examples(page):
    for block in blocks(page, "toml"):
        assert any(block in text_of(path) for path in PROBLEM_FILES), block


def test_the_paper_in_the_docs_is_the_example():
    assert blocks("docs/proofreading.md", "latex")[0] in text_of("examples/shrinkage.tex")


@for_each("path", PROBLEM_FILES)
def test_example_problem_files(path):
    """The first line is the file's command. The second says so if the claim is false, or if it is a template."""
    command, description, *_ = text_of(path).splitlines()
    assert command.endswith(f"examples/{path.name}")
    result = run_command(command.removeprefix("# "))
    status, word = (1, "refuted") if description.startswith("# Refuted") else (0, "holds")
    if description.startswith("# A template"):
        word = f"{command.partition('--variants ')[2].split()[0]} variants written"
    verdict = re.sub(r"^\S+:\d+: ", "", result.stdout)  # A paper's verdicts start with their place.
    assert (result.returncode, verdict[: len(word)]) == (status, word), result.stdout + result.stderr


@for_each("path", sorted(ROOT.glob("tests/problems/stored/*.toml")))
def test_a_stored_witness_still_replays(path):
    """These files stand for those that users keep. If one fails, mend the program and leave the file as it is."""
    assert symkernel.check(symkernel.load(path)).status == "refuted"


def test_the_cluster_example():
    pytest.importorskip("distributed")
    result = python("examples/cluster_search.py")
    assert result.returncode == 0, result.stderr
    assert re.findall(r"^(\w+): ", result.stdout, re.MULTILINE) == ["undecided", "refuted"]
    assert "2,000 of 2,000 instances" in result.stdout


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("claims.md", [*CHANGES, *(w.name for w in WORDS if w.needs != KERNEL_FORMULA)]),
        ("kernels.md", [w.name for w in WORDS if w.needs == KERNEL_FORMULA]),
        ("problem-files.md", KEYS),
        ("theorems.md", [*symkernel.theorems, *symkernel.illustrations]),
    ],
    ids=["words", "kernels", "keys", "theorems"],
)
def test_a_reference_page_names_everything(page, names):
    named = re.findall(r"`(\w+)[`(\[]", text_of(f"docs/{page}"))
    missing = sorted(set(names).difference(named))
    assert not missing, f"docs/{page} lacks {', '.join(missing)}"


@pytest.mark.parametrize("name", ["claims.md", "proofs.md"])
def test_the_tables_of_words_and_of_what_is_trusted_are_those_of_the_source(name):
    """If this fails, run `python docs/refresh.py`."""
    page = text_of(f"docs/{name}")
    assert runpy.run_path(str(ROOT / "docs/refresh.py"))["refreshed"](page) == page


def test_each_file_that_the_architecture_names_exists():
    files = [path.as_posix() for path in ROOT.glob("[!.]*/**/*.*")]
    named = re.findall(r"`([\w/]+\.(?:py|toml))`", text_of("docs/architecture.md"))
    assert len(named) > 30
    assert [name for name in named if not any(file.endswith(f"/{name}") for file in files)] == []


def test_the_limits_page_has_every_limit_with_its_value():
    listed = re.findall(r"^\| `([A-Z_]+)` \| ([\d,]+) \|", text_of("docs/limits.md"), re.MULTILINE)
    assert dict(listed) == {name: f"{value:,}" for name, value in vars(limits).items() if name.isupper()}


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in text_of("README.md")] == []


@for_each("page", PAGES)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`.*?`", "", text_of(page), flags=re.DOTALL)
    assert [link for link in re.findall(r"\]\(([^):#]+)[#)]", prose) if not (page.parent / link).exists()] == []
