"""What a document has said so far, so that its later claims need not say it again."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from symkernel.derivations.changes import has_changed_problem
from symkernel.derivations.rounding import ON_DECIMALS
from symkernel.language.terms import Term
from symkernel.language.words import Word
from symkernel.typeset.document import Block, Chain, Display, Paragraph, Table
from symkernel.typeset.latex import Printer
from symkernel.typeset.notation import Notation

if TYPE_CHECKING:
    from symkernel.derivations.proofs.earlier import EarlierProofs


@dataclass
class Shared:
    """`quantifiers`, `hypotheses` and `data` are those of the setting, which every claim has."""

    number: int | None = None  # This is the place of the claim in hand, if there are several.
    quantifiers: Sequence[str | Term] = ()
    hypotheses: Sequence[Term] = ()
    data: Sequence[Chain] | None = None
    explained: set[Word] = field(default_factory=set)
    names: dict[str, str] = field(default_factory=dict)  # A proof cites the claim with each text by this name.
    proofs: EarlierProofs | None = None
    _definitions: dict[Term, Chain] = field(default_factory=dict)
    _worked: set[object] = field(default_factory=set)

    def new_definitions(self, definitions: Iterable[Chain]) -> list[Chain]:
        """All but those that are still in force."""
        found = [own for own in definitions if self._definitions.get(own.start) != own]
        self._definitions |= {own.start: own for own in found}
        return found

    def new_workings(self, blocks: Sequence[Block], notation: Notation, wanted: Collection[Term]) -> list[Block]:
        """The workings on the setting's data, less those that were shown. Of these, a `wanted` value is recalled."""
        notes = [block for block in blocks if isinstance(block, Paragraph) and ON_DECIMALS in block.parts]
        if ON_DECIMALS in self._worked:
            blocks = [block for block in blocks if block not in notes]
        elif notes:
            self._worked.add(ON_DECIMALS)
        if has_changed_problem(blocks):  # Its lines look like the setting's own, and are about other data.
            return list(blocks)
        tex = Printer(notation).tex

        def key(own: Chain | Table) -> object:
            if isinstance(own, Table):
                return tuple(tex(cell) for row in (own.header, *own.rows) for cell in row)
            return tex(own.start), *((step.relation, tex(step.term)) for step in own.steps)

        before, kept, recalled = set(self._worked), list[Block](), list[Chain]()
        for previous, block in zip([None, *blocks], blocks):
            items: list[Chain | Table] = [block] if isinstance(block, Table) else []
            items += block.chains if isinstance(block, Display) else ()
            self._worked.update(map(key, items))
            old = [own for own in items if key(own) in before and block is not blocks[-1]]
            recalled += [_result(own) for own in old if isinstance(own, Chain) and own.steps and own.start in wanted]
            if isinstance(block, Display) and len(old) < len(items):
                kept.append(Display([own for own in block.chains if own not in old]))
            elif not old:
                kept.append(block)
            elif kept and isinstance(kept[-1], Paragraph) and kept[-1] is previous:
                kept.pop()  # It only introduced them.
        return [Paragraph(["From the workings above,"]), Display(recalled), *kept] if recalled else kept


def _result(chain: Chain) -> Chain:
    return Chain(chain.start, [chain.steps[-1]._replace(reason="")])
