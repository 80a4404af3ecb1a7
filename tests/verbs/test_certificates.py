"""Certificates: what they state, what `verify` accepts, and what it refuses."""

import json
import shlex
import subprocess
import sys
from copy import deepcopy
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from symkernel import Claim, InputError, Problem, check, limits, load, prove, theorems, verify
from symkernel.cli.main import main
from symkernel.verbs.verdict import verdict_on

TRUE, FALSE = "objective <= Y.T @ Y", "2*objective <= Y.T @ Y"


@cache
def proved():
    return prove(TRUE, seconds=None)


@cache
def _certificate():
    return proved().certificate(seconds=None)


@pytest.fixture
def certificate():
    return deepcopy(_certificate())


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda line: (main(shlex.split(line)), *capsys.readouterr())


@pytest.mark.parametrize(
    ("claim", "keys"),
    [
        ("G.T == G", {}),
        ("G.T == G", {"given": {"K": "number"}}),
        ("ridge_optimality", {"given": {"g": "point", "fit": "number"}, "let": {"objective": "3"}}),
        ("primal_dual", {"kernel": "dot(x, y)"}),
        ("ensemble_identity", {"weights": "any"}),
        (theorems.multiplicative_bound(c="r"), {"assume": ["r > 0"]}),
        (Claim("gap(u) >= 0", let={"gap(v)": "K(v, v) - variance(v)"}, given={"u": "point"}), {"ridge": 2}),
        ("trace(A.T @ A) >= 0", {"given": {"A": "matrix(m, r)"}}),
        ("p^2 + q^2 >= 2*p*q", {"given": {"p": "number", "q": "number"}}),
        ("loss >= 0", {"assume": ["c > 0"], "claims": ["loss >= 0", "c >= 0"]}),
    ],
    ids=str,
)
def test_a_certificate_states_the_claim_with_every_hypothesis(claim, keys):
    verdict = prove(claim, Problem(**keys), seconds=None)
    content = json.loads(json.dumps(verdict.certificate(seconds=None)))
    verified = verify(content, seconds=None)
    assert (verified.status, verified.scope, verified.rests_on) == ("holds", "all", verdict.rests_on)
    assert len(verified.hypotheses) == len(verdict.hypotheses)
    assert content["problem"]["claims"][0] not in theorems
    content["problem"]["claims"] = [f"not ({content['problem']['claims'][0]})"]
    assert verify(content, seconds=None).status == "undecided"


def test_the_problem_of_a_certificate_is_a_problem_file(certificate):
    assert prove(load(certificate["problem"]), seconds=None).scope == "all"


@pytest.mark.parametrize(
    "change",
    [{"claims": [FALSE]}, {"drop": ["psd(G)"]}, {"ridge": "0"}, {"let": {"objective": "1 + Y.T @ Y"}}],
    ids=["another claim", "a hypothesis less", "no ridge", "a hidden word"],
)
def test_the_proof_does_not_serve_another_statement(certificate, change):
    certificate["problem"] |= change
    verdict = verify(certificate, seconds=None)
    assert verdict.status == "undecided" and "rejects" in verdict.reason


@pytest.mark.parametrize("junk", [[], [None], [[]], [["fact"]], ["text"], [{"whole": 1.5}], [["fact", "x", 0, []]]])
def test_junk_is_no_proof(certificate, junk):
    assert verify(certificate | {"proof": junk}, seconds=None).status == "undecided"


def test_only_the_checker_gives_the_scope_all():
    proof, other = proved().proof, prove("objective >= 0", seconds=None).proof
    assert verdict_on(proof.goal, "holds", "", scope="all", proof=proof)
    imitation = replace(proof, theorem=tuple(proof.theorem))
    with_more = replace(proof, extra=(other.goal.conclusion,))
    for wrong in (None, other, replace(proof, theorem=None), imitation, with_more, replace(proof, rests_on=("luck",))):
        with pytest.raises(AssertionError, match="only a theorem"):
            verdict_on(proof.goal, "holds", "", scope="all", proof=wrong)


def test_a_search_that_errs_proves_nothing(monkeypatch):
    found = proved().proof.found
    monkeypatch.setattr("symkernel.provers.general.find_proof", lambda *_: found)
    monkeypatch.setattr("symkernel.verbs.proving._WITHOUT_DEADLINE", 10)
    verdict = prove("T <= 1000 + 0*objective", seconds=None)
    assert verdict.status == "undecided" and "the checker rejects" in verdict.reason


def test_the_commands(command):
    line = f"prove --claim '{FALSE}' --claim '{TRUE}' --certificate proof.json --seconds 120"
    status, output, _ = command(line)
    assert status == 1 and f"The certificate of {TRUE} is saved" in output
    status, output, _ = command("verify proof.json")
    assert status == 0 and output.startswith(f"holds (scope: all): {TRUE}") and "a > 0; psd(G)" in output
    before = Path("proof.json").read_text()
    status, _, errors = command(line)
    assert (status, Path("proof.json").read_text()) == (2, before) and "exists already" in errors
    Path("forged.json").write_text(before.replace(TRUE, FALSE))
    status, output, _ = command("verify forged.json --json")
    assert (status, json.loads(output)["problem"]["claims"]) == (1, [FALSE])


def test_without_a_proof_nothing_is_saved(command):
    status, output, _ = command(f"prove --claim '{FALSE}' --certificate proof.json --seconds 120")
    assert status == 1 and "no certificate" in output and not Path("proof.json").exists()
    with pytest.raises(InputError, match="no certificate"):
        check("ridge_identity").certificate()


def with_problem(**keys):
    return json.dumps({"version": 1, "problem": {"claims": [TRUE]} | keys, "proof": []})


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "not JSON"),
        ('claims = ["T >= 0"]', "not JSON"),
        ("[1, 2]", "no certificate"),
        ("[" * 100_000, "depth"),
        ('{"version": 2, "problem": {}, "proof": []}', "its version is 2"),
        ('{"version": 1, "problem": [], "proof": []}', "must be an object"),
        ('{"version": 1, "problem": {}, "proof": [], "theorem": "T < 0"}', "not a key"),
        ('{"version": 1, "problem": {"claims": ["T >= 0"], "claims": ["T < 0"]}, "proof": []}', "given twice"),
        (with_problem(data="runs.csv"), "data has no place"),
        (with_problem(claims=[]), "one claim"),
        (with_problem(claims=[TRUE, FALSE]), "one claim"),
        (with_problem(claims=["ridge_identity"]), "written out"),
        (with_problem(claims=["1 +"]), "claims"),
        (with_problem(kernel={"x": None}), "kernel"),
    ],
    ids=lambda text: text[-40:],
)
def test_what_is_no_certificate_is_refused(command, text, words):
    Path("file.json").write_text(text)
    status, output, errors = command("verify file.json")
    assert (status, output) == (2, "") and words in errors


def test_a_file_that_is_too_large_or_missing(command, monkeypatch):
    Path("file.json").write_text(with_problem())
    monkeypatch.setattr(limits, "CERTIFICATE_BYTES", 10)
    assert "too large" in command("verify file.json")[2]
    assert "cannot read" in command("verify other.json")[2]


def test_verify_does_not_search_and_a_quick_check_does_not_prove(tmp_path):
    proved().save_certificate(tmp_path / "proof.json", seconds=None)
    program = (
        "import sys, symkernel\n"
        "loaded = lambda *names: [name for name in names if name in sys.modules]\n"
        "print(symkernel.check('ridge_identity').status, loaded('symkernel.checker', 'symkernel.provers.search'))\n"
        "print(symkernel.verify('proof.json', seconds=None).status, loaded('symkernel.provers.search', 'highspy'))\n"
    )
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, cwd=tmp_path, check=False)
    assert run.stdout.splitlines() == ["holds []", "holds []"], run.stderr


@pytest.mark.parametrize("path", sorted(Path(__file__).parent.glob("stored/*.json")), ids=lambda path: path.name)
def test_a_stored_certificate_is_still_accepted(path):
    """These files stand for those that users keep. If one fails, mend the program and leave the file as it is."""
    assert verify(path, seconds=None).scope == "all"
