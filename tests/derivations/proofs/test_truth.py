"""What a proof prints is true, and a term that does not read back is never printed."""

import pytest

from symkernel.checker.expressions import number
from symkernel.checker.facts import Fact, Statement
from symkernel.checker.rules import RULES
from symkernel.derivations.proofs import rules
from symkernel.derivations.proofs.abbreviations import Abbreviations, rewritten
from symkernel.derivations.proofs.lines import as_blocks
from symkernel.derivations.proofs.page import write_proof
from symkernel.derivations.statements import WrittenClaim
from symkernel.language import building
from symkernel.language.operators import INDEX
from symkernel.provers.general import general_proof
from symkernel.provers.showing import forms
from symkernel.provers.showing.chunks import Chunks
from symkernel.provers.showing.names import Names
from symkernel.typeset.document import Document
from symkernel.typeset.writers import as_markdown
from tests.checker.models import times_true
from tests.derivations.proofs.arguments import CLAIMS, printed_facts, proved
from tests.provers.statements import goal_of


@pytest.mark.parametrize("label", [label for label in CLAIMS if label != "eigenvalues"])
def test_each_printed_line_is_true_on_random_models(label):
    _, found, argument = proved(label)
    assert times_true(list(printed_facts(argument)), found.reading.hypotheses, range(3))


def test_a_misprinted_line_would_be_noticed():
    _, found, argument = proved("ridge")
    doubled = [Fact(Statement(number(2) * own.left, "==", own.right), own.context) for own in printed_facts(argument)]
    with pytest.raises(AssertionError, match="is false"):
        times_true(doubled, found.reading.hypotheses, range(3))


def test_a_term_that_does_not_read_back_is_not_printed(monkeypatch):
    chunks = Chunks.chunks
    monkeypatch.setattr(Chunks, "chunks", lambda self, word: [forms.negated(own) for own in chunks(self, word)])
    goal, page = goal_of("variance(u) >= 0", given={"u": "point"}), Document("")
    write_proof(page, general_proof(goal, list, list), WrittenClaim(goal))
    assert "cannot be written out" in as_markdown(page) and not list(page.chains())


@pytest.mark.parametrize("label", ["ridge", "inverses"])
def test_unfolding_the_short_names_gives_the_lines_back(label):
    blocks, _ = as_blocks(proved(label)[2].outline.items)
    abbreviations = Abbreviations(Names("AB"), (), set())
    short = abbreviations.applied(blocks)
    bodies = {own.start.parts[0] if own.start.parts else own.start: own for own in abbreviations.definitions}

    def unfolded(term):
        if (definition := bodies.get(term.parts[0] if term.word is INDEX else term)) is None:
            return None
        body = forms.with_values(definition.steps[0].term, dict(zip(definition.start.parts[1:], term.parts[1:])))
        return rewritten(rewritten(body, unfolded), at_the_end)

    def at_the_end(term):
        return term.parts[0] if forms.steps_kept(term) == building.word("T") else None

    assert bodies
    assert [rewritten(own, unfolded) for own in Document("", short).formulas()] == [*Document("", blocks).formulas()]


def test_each_rule_of_the_checker_has_one_way_to_be_shown():
    groups = [rules.SILENT, rules.NAMED, rules.DISPLAYED, rules.STRUCTURED, rules.BY_THEIR_ARGUMENTS]
    assert sorted(rule for group in groups for rule in group) == sorted(RULES)
