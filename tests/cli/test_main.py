import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import sympy

import symkernel
from symkernel.cli.main import main
from symkernel.verbs import checking

RUN = "check --kernel '1 + x*y' --points 0 1 --outcomes 1 3"


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Runs a command line in an empty folder, and gives its status, output and errors."""
    monkeypatch.chdir(tmp_path)
    return lambda line: (main(shlex.split(line)), *capsys.readouterr())


def report(command, line):
    return json.loads(command(f"{line} --json")[1])


def test_the_demo(command):
    status, output, errors = command("demo")
    assert (status, errors) == (0, "")
    assert "Je = 1\n" in output
    assert "Jm = 3/2\n" in output
    assert output.count("holds") == 2


@pytest.mark.parametrize(
    ("claims", "status"),
    [
        (["loss >= 0", "T == 2"], 0),
        (["loss >= 0", "T == 3"], 1),
        (["d[0] == 0", "T == 3"], 1),
        (["T == 2", "los >= 0"], 2),
        (["T == 2", "d[0] == 0"], 3),
        (["member(abs(x))"], 3),
    ],
)
def test_exit_statuses(command, claims, status):
    assert command(RUN + "".join(f" --claim '{claim}'" for claim in claims))[0] == status


def test_an_internal_fault_is_no_verdict(command, monkeypatch):
    monkeypatch.setattr(checking, "check", lambda *arguments, **options: [][0])
    status, output, errors = command(RUN)
    assert (status, output) == (4, "")
    assert "internal fault" in errors
    with pytest.raises(IndexError):
        command(f"{RUN} --debug")


@pytest.mark.parametrize(
    ("line", "claim"),
    [
        (RUN, "ridge_identity"),
        ("check --kernel 'x*y'", "psd(K)"),
        ("check --kernels '1 + x*y' '2 + x*y' --points 1 --target x", "ensemble_identity"),
        ("check --claim ridge_identity", "ridge_identity"),
    ],
)
def test_by_default_the_main_theorem_is_checked(command, line, claim):
    assert [(v["claim"], v["status"]) for v in report(command, line)["claims"]] == [(claim, "holds")]


def test_the_shape_of_json(command):
    def refuse(number):
        raise AssertionError(f"the number {number} is not a string")

    line = f"{RUN} --json --digits 4 --show 'gamma[2]' --show 2/3 --claim 'all(gamma[t] < 0.9 for t in steps)'"
    found = json.loads(command(line)[1], parse_int=refuse, parse_float=refuse)
    assert found["values"] == {
        "gamma[2]": {"exact": "1/(a + 1)", "decimal": None, "conditions": []},
        "2/3": {"exact": "2/3", "decimal": "0.6667", "conditions": []},
    }
    (verdict,) = found["claims"]
    assert (verdict["status"], verdict["scope"], verdict["hypotheses"]) == ("refuted", "instance", ["a > 0", "psd(G)"])
    assert symkernel.check(verdict["witness"]).status == "refuted"


def test_a_saved_witness_replays_and_overwrites_nothing(command):
    line = f"{RUN} --claim 'loss == objective' --witness found.toml"
    assert command(line)[0] == 1
    status, output, _ = command("check found.toml")
    assert status == 1
    assert output.startswith("refuted")
    assert command(line)[0] == 2


def test_options_override_a_file(command):
    Path("run.toml").write_text('kernel = "c + x*y"\npoints = [1]\noutcomes = [2]\nvalues = { c = 1 }\nshow = ["G"]')
    lines = ["run.toml", "run.toml --values c=5", "--points -1/2 run.toml"]
    assert [report(command, f"check {line}")["values"]["G"]["exact"] for line in lines] == ["2", "6", "5/4"]


@pytest.mark.parametrize("points", ["-1 1/2", "'-1, 1/2'", "'[-1, 0.5]'", "-1, .5"])
def test_ways_to_write_a_list(command, points):
    assert command(f"check --kernel -x*y --points {points} --claim 'G == [[-1, 1/2], [1/2, -1/4]]'")[0] == 0


def test_a_table_is_read_and_described(command):
    Path("runs.csv").write_text("dose,heat,yield\n1,2,0.1\n3,4,0.2\n")
    status, output, _ = command("check --kernel '1 + dot(x, y)' --data runs.csv")
    assert status == 0
    assert "2 rows; inputs: dose, heat; outcome: yield" in output


def test_long_values_are_abridged_unless_wanted_whole(command):
    line, whole = f"{RUN} --show 10^6000", "1" + "0" * 6000
    output = command(line)[1]
    assert len(output) < 1000
    assert "--full" in output
    assert whole in command(f"{line} --full")[1]
    assert report(command, line)["values"]["10^6000"]["exact"] == whole


def test_a_time_limit_changes_no_result_that_arrives(command):
    line = f"{RUN} --claim 'loss == objective' --show loss"
    assert report(command, f"{line} --seconds 60") == report(command, line)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("check", "nothing is given"),
        ("check absent.toml", "absent.toml"),
        ("check runs.csv", "--data runs.csv"),
        ("check --kernel '2x*y'", "kernel: cannot read"),
        ("check --kernel x*y --points 1 2 --outcomes 1", "outcomes"),
        (f"{RUN} --ridge -1", "ridge: it is negative"),
        (f"{RUN} --show 'd[0]'", "d[0]"),
        (f"{RUN} --let regret", "NAME=EXPRESSION"),
        (f"{RUN} --digits 0", "digits"),
        (f"{RUN} --seconds 0", "seconds"),
        (f"{RUN} --show 9^9^9", "too large"),
    ],
)
def test_bad_input_gets_one_line_and_no_output(command, line, message):
    status, output, errors = command(line)
    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert message in errors


def in_a_process(*arguments):
    root = Path(symkernel.__file__).parent.parent
    return subprocess.run([sys.executable, *arguments], cwd=root, capture_output=True, text=True, check=False)


def test_the_module_runs_as_a_command():
    finished = in_a_process("-m", "symkernel", *shlex.split(RUN), "--claim", "loss < objective", "--json")
    assert (finished.returncode, finished.stderr) == (1, "")
    assert json.loads(finished.stdout)["claims"][0]["status"] == "refuted"


def test_an_unknown_option_is_bad_input():
    finished = in_a_process("-m", "symkernel", "check", "--kernal", "x*y")
    assert finished.returncode == 2
    assert "--kernal" in finished.stderr


def test_the_demo_loads_neither_sympy_nor_z3():
    script = (
        "import sys; from symkernel.cli.main import main; main(['demo']); print({'sympy', 'z3'} & set(sys.modules))"
    )
    assert in_a_process("-c", script).stdout.splitlines()[-1] == "set()"


def test_json_spells_out_a_symbol_that_sympy_would_misread(command):
    values = report(command, "check --kernel 'E + lambda*x*y + c' --points 1 --show G")["values"]
    assert sympy.sympify(values["G"]["exact"]) == sum(sympy.symbols("E lambda c"))


def test_no_proofs_only_computes(command):
    line = "check --kernel 'exp(-(x - y)^2)' --ridge 1 --points " + " ".join(map(str, range(30)))
    line += " --outcomes" + " 1" * 30
    assert (command(line)[0], command(f"{line} --no-proofs")[0]) == (0, 3)
