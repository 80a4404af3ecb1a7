import tomllib

import pytest

from symkernel import InputError, Problem, derive, load, proofread, prove

KEYS = r"""
given = { A = "psd(m)", u = "vector(m)" }
notation = { A = ['\mat{K}', '\bm{K}'], "u[#1]" = 'z_{#1}', "trace(A)" = '\tau' }

[[part]]
from = "Scalars"
given = { b = "number" }
assume = ["b > 1"]
"""
PAPER = r"""\newcommand{\mat}[1]{\mathsf{#1}}
\[ u^\top \mat{K} u \ge 0 \]
Scalars
\[ b^2 \ge b \]
"""


@pytest.fixture
def paper(tmp_path):
    (tmp_path / "keys.toml").write_text(KEYS)
    (path := tmp_path / "paper.tex").write_text(PAPER)
    return path


@pytest.mark.parametrize("form", [str, lambda path: tomllib.loads(path.read_text()), load])
def test_each_form_of_a_problem_keeps_its_parts(paper, form):
    result = proofread(paper, form(paper.with_name("keys.toml")), seconds=60)
    assert [(step.line, step.status) for step in result.steps] == [(2, "holds"), (4, "holds")]
    assert result
    assert result.counts["holds"] == 2


def test_a_false_step_makes_the_result_false(paper):
    result = proofread(paper, {"given": {"b": "number"}}, seconds=60)
    assert not result
    assert repr(result).startswith(f"{paper}:4: refuted")
    assert "Line 4: refuted" in result._repr_markdown_()


def test_a_report_never_replaces_the_paper_even_from_another_folder(paper, monkeypatch):
    monkeypatch.chdir(paper.parent)
    result = proofread("paper.tex")
    monkeypatch.chdir(paper.parent.parent)
    with pytest.raises(InputError, match="cannot replace"):
        result.save(paper)
    assert paper.read_text() == PAPER
    assert result.save(paper.with_name("report.tex")).read_text() == result.latex()


@pytest.mark.parametrize("arguments", [(3,), ("paper.tex", 3), ("paper.tex", {"gven": {}})])
def test_bad_arguments(arguments):
    with pytest.raises(InputError):
        proofread(*arguments)


def test_the_file_of_a_paper_serves_the_other_verbs(paper):
    problem = load(paper.with_name("keys.toml"))
    assert prove("u.T @ A @ u >= 0", problem, seconds=60)
    assert r"z^{\top} \boldsymbol{K} z" in derive("u.T @ A @ u >= 0", problem, seconds=60).latex().replace(r"\, ", "")
    problem.save(copy := paper.with_name("copy.toml"))
    assert tomllib.loads(copy.read_text()) == tomllib.loads(KEYS)


def test_the_other_verbs_say_what_they_cannot_use():
    with pytest.raises(InputError, match=r"b is declared only in a \[\[part\]\]"):
        Problem(**tomllib.loads(KEYS), claims=["b > 0"])
    with pytest.raises(InputError, match="put it in a list"):
        derive("psd(G)", Problem(notation={"G": r"\mat{K}"}))
    with pytest.raises(InputError, match="piece of LaTeX"):
        Problem(notation={"G": [1]})


@pytest.mark.parametrize(("spelling", "printed"), [("c(#1, #2)", "c(u, u)"), ("c(#2, #1)", "K(u, u)")])
def test_a_spelling_names_a_function_only_with_its_arguments_in_order(spelling, printed):
    problem = Problem(given={"u": "point"}, notation={"K(#1, #2)": spelling})
    assert printed in derive("K(u, u) >= 0", problem, seconds=60).latex()
