"""Every rule points to one theorem of the table, which verdicts cite."""

import ast
from pathlib import Path

from symkernel import Kernel, check, derive
from symkernel.spaces.rules import theorems


def test_each_phrase_of_a_reason_is_in_the_table_once():
    phrases = [rule for theorem in theorems.THEOREMS for rule in theorem.rules]
    assert len(phrases) == len(set(phrases))
    calls = [
        node
        for path in Path(theorems.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("Reason", "self._all") and node.args
    ]
    used = {call.args[0].value for call in calls if isinstance(call.args[0], ast.Constant)}
    assert len(used) > 20 and used <= set(phrases)


def test_a_verdict_cites_each_theorem_of_its_chain_once():
    verdict = check("psd(K)", Kernel("exp(-abs(x - y))*exp(-dist2(x, y))"))
    assert [own["name"] for own in verdict.evidence["theorems"]][:2] == [
        "the product theorem",
        "exponentials of negative type",
    ]
    assert str(verdict).count("the product theorem (Schur)") == 1


def test_a_page_states_the_theorems_that_it_uses_and_no_others():
    page = str(derive("psd(K)", Kernel("asin(x*y)", domain="-1 <= x <= 1")))
    assert "Power series in a kernel (Schur, Abel)." in page and "no negative coefficient and" in page
    assert "Schoenberg" not in page
