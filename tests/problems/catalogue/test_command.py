import json

import pytest

from symkernel import Claim, check, illustrations, theorems
from symkernel.cli.main import main
from symkernel.language.formulas import Formula


@pytest.fixture
def command(capsys):
    return lambda *words: (main(["theorems", *words]), *capsys.readouterr())


def test_the_list_keeps_false_variants_apart(command):
    status, output, errors = command()
    assert (status, errors) == (0, "")
    true, false = output.split("False variants\n")
    for name, theorem in theorems.items():
        assert (f"\n  {name} " in true, f"  {name} " in false) == (theorem.is_true, not theorem.is_true)
    assert "asymptotics" in false


@pytest.mark.parametrize("name", theorems)
def test_each_entry_is_shown(command, name):
    status, output, _ = command(name)
    theorem, words = theorems[name], " ".join(output.split())
    assert status == 0
    assert output.splitlines()[0] == (name if theorem.is_true else f"{name} (false)")
    assert theorem.source in words
    assert "Statement" in words
    assert ("Refuted by" in words) != theorem.is_true


def test_hypotheses_are_shown_with_the_names_that_drop_them(command):
    words = " ".join(command("Clipped_Bound")[1].split())
    for part in ("a > 0 [ridge]", "psd(G)", "<= B for t in steps) [bounded]", "Constant B = max("):
        assert part in words


def test_an_unknown_name_gets_a_suggestion(command):
    status, output, errors = command("ridge_identiy")
    assert (status, output) == (2, "")
    assert "ridge_identity" in errors


def test_json_has_all_that_is_needed_to_retype_an_entry(command):
    status, output, _ = command("--json")
    entries = json.loads(output)
    assert (status, list(entries)) == (0, list(theorems))
    for name, entry in entries.items():
        assert Formula.of(entry["statement"]) == theorems[name].statement
        claim = Claim(entry["statement"], assume=entry["assume"], let=entry["let"], given=entry["given"])
        assert check(claim, entry["example"]).status == ("holds" if entry["true"] else "refuted"), name


def test_the_whole_catalogue_is_checked(command):
    status, output, _ = command("--check")
    _, *rows, total = output.splitlines()
    expected = [[name, *["holds" if theorem.is_true else "refuted"] * 2] for name, theorem in theorems.items()]
    assert [row.split()[:3] for row in rows] == expected
    assert (status, total) == (0, f"{len(theorems)} of {len(theorems)} as expected.")


def test_some_entries_are_checked_as_json(command):
    status, output, _ = command("ridge_identity", "unclipped_bound", "--check", "--json")
    true, false = json.loads(output)["claims"]
    assert (status, true["status"], false["status"]) == (0, "holds", "refuted")
    assert check(false["witness"]).status == "refuted"


def test_a_surprise_fails_the_check(command, monkeypatch):
    monkeypatch.setitem(vars(theorems.unclipped_bound), "is_true", True)
    status, output, _ = command("unclipped_bound", "variance_range", "--check")
    assert (status, output.splitlines()[-1]) == (1, "1 of 2 as expected.")


def test_the_asymptotics_are_called_illustrations(command):
    status, output, _ = command("asymptotics")
    assert status == 0
    assert "illustrations, not proofs" in output
    assert all(entry.meaning in output for entry in illustrations.values())


def test_the_asymptotics_as_json(command):
    tables = json.loads(command("asymptotics", "--json")[1])["asymptotics"]
    assert list(tables) == list(illustrations)
    assert tables["variance_needs_compactness"][1] == {"T": "2", "exact": "16/5", "decimal": "3.20000"}
