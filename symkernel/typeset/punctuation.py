"""A display is part of a sentence, and ends with the mark that the words after it call for."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from symkernel.typeset.document import Block, Code, Display, Paragraph, Table

_AFTER_A_COMMA = re.compile(r"(where|wh(ich|ose|ile)|and|but|or|so|since|because|as|with|by|then|hence|that is)\b")
_MARKS = ",.;:?"


def punctuated(blocks: Sequence[Block]) -> Iterator[tuple[Block, str]]:
    """Each block, with the mark that ends it if it is a display. A mark that opens the next paragraph moves up."""
    blocks = list(blocks)
    for place, block in enumerate(blocks):
        after = blocks[place + 1] if place + 1 < len(blocks) else None
        opening = _opening(after)
        if not isinstance(block, Display | Table):
            if block != Paragraph([""]):
                yield block, ""
        elif isinstance(after, Paragraph) and opening and opening[0] in _MARKS:
            blocks[place + 1] = Paragraph([opening[1:].lstrip(), *after.parts[1:]])
            yield block, opening[0]
        elif isinstance(after, Display) or _AFTER_A_COMMA.match(opening):
            yield block, ","
        else:
            yield block, "" if opening[:1].islower() else "."


def _opening(block: Block | None) -> str:
    """The first words of a paragraph that may go on with the sentence before it."""
    first = block.parts[0] if isinstance(block, Paragraph) and block.parts and not block.lead else None
    return first.lstrip() if isinstance(first, str) and not isinstance(first, Code) else ""
