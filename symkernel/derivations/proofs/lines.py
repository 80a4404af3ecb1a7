"""What a proof for a reader consists of: displayed lines, the grounds for each, and sentences between them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from symkernel.language.operators import COMPARE
from symkernel.language.sorts import TRUTH
from symkernel.language.terms import Applied, Term
from symkernel.typeset.document import Block, Chain, Display, Paragraph, in_words

Parts = list[str | Term]
_VERBS = re.compile(r"\b(is|are|has|have|says|comes|cannot|bounds each|meets|undoes|lies|keeps)\b")


class Words(NamedTuple):
    """A ground in words and formulas. It follows "since" if it is a clause, and otherwise "by"."""

    parts: tuple[str | Term, ...]
    is_clause: bool = False


class Definition(NamedTuple):
    """The definition of this, as a ground. Several are named together."""

    subject: str | Term


def said(reason: str) -> Words:
    """One of the search's reasons."""
    is_clause = bool(_VERBS.search(re.split(r"\b(?:that|what|whether)\b", reason)[0] if "ing " in reason else reason))
    return Words(
        (reason.removeprefix("by "),), is_clause and not reason.startswith(("what", "the piece", "the places"))
    )


@dataclass(eq=False)
class Line:
    """A display. The `grounds` come in stages, each for a further part of the chain. `lead` replaces their sentence."""

    chain: Chain
    grounds: list[list[Ground]] = field(default_factory=list)
    lead: Parts | None = None
    is_minor: bool = False  # If only one line cites it, that line quotes it instead.


Ground = Line | Words | Definition


@dataclass(eq=False)
class Sentence:
    """A list among its parts is grounds, and a line is its number."""

    parts: Sequence[str | Term | Line | list[Ground]]
    lead: str = ""


Item = Line | Sentence


def _cited(item: Item) -> Iterator[Line]:
    for part in item.grounds if isinstance(item, Line) else item.parts:
        yield from (own for own in (part if isinstance(part, list) else [part]) if isinstance(own, Line))


def without_unused(items: Sequence[Item], optional: Sequence[Item], wanted: Sequence[Ground]) -> list[Item]:
    """The items, but for those `optional` lines on which nothing that stays or is `wanted` rests."""
    kept, cited = list[Item](), set(wanted)
    for item in reversed(items):
        if not isinstance(item, Line) or item.lead is not None or item not in optional or item in cited:
            kept.append(item)
            cited.update(_cited(item))
    return kept[::-1]


def _end(chain: Chain) -> Term:
    return chain.steps[-1].term


def joined(items: Sequence[Item]) -> list[Item]:
    """An equation that only one line cites, and that this line goes on from, becomes its beginning."""
    found: list[Item] = []
    uses = [line for item in items for line in dict.fromkeys(_cited(item))]
    for item in items:
        for first in list(_cited(item)) if isinstance(item, Line) and item.lead is None else ():
            assert isinstance(item, Line)
            is_alone = uses.count(first) == 1 and first in found and first.lead is None
            is_equation = all(step.relation == "==" for step in first.chain.steps)
            goes_on = item.chain.start == first.chain.start and len(first.chain.steps) + len(item.chain.steps) < 6
            if is_alone and is_equation and goes_on and len(item.grounds) == 1 and len(first.grounds) < 2:
                found.remove(first)
                seen = [step.term for step in first.chain.steps]
                steps = [step for step in item.chain.steps if step.term not in seen or step is item.chain.steps[-1]]
                steps = [*(own for own in first.chain.steps if own.term != _end(item.chain)), *steps]
                item.chain = Chain(item.chain.start, steps)
                item.grounds = [*first.grounds, [own for own in item.grounds[0] if own is not first]]
        found.append(item)
    minor = [own for own in found if isinstance(own, Line) and own.is_minor and uses.count(own) < 2]
    for item in found:
        for stage in item.grounds if isinstance(item, Line) else item.parts:
            if isinstance(stage, list):
                stage[:] = [_quoted(own) if own in minor else own for own in stage]
    return [own for own in found if own not in minor]


def _quoted(ground: Ground) -> Ground:
    assert isinstance(ground, Line)
    return Words((Applied(COMPARE, [ground.chain.start, _end(ground.chain)], ["=="], TRUTH),), True)


def _because(grounds: Sequence[Ground], numbers: Mapping[Line, int]) -> Parts:
    """The parts of "by A, with (1) and (2), and since B"."""
    grounds = list(dict.fromkeys(grounds))
    cited = sorted(numbers[own] for own in grounds if isinstance(own, Line))
    words = [own for own in grounds if isinstance(own, Words)]
    if any(str(own.parts[0]).startswith("summing ") for own in words):
        words = [own for own in words if own.parts != ("summing",)]
    defined = [[own.subject] for own in grounds if isinstance(own, Definition)]
    nouns: list[Sequence[str | Term]] = [own.parts for own in words if not own.is_clause]
    nouns += [[f"the definition{'s' * (len(defined) > 1)} of ", *in_words(defined)]] * bool(defined)
    clauses = [own.parts for own in words if own.is_clause]
    found: Parts = ["by ", *in_words(nouns)] if nouns else []
    found += [", with " if found else "by ", *in_words([[f"({k})"] for k in cited])] if cited else []
    return [*found, ", and since " if found else "since ", *in_words(clauses)] if clauses else found


def _sentence(line: Line, numbers: Mapping[Line, int]) -> Parts:
    stages = [own for stage in line.grounds if (own := _because(stage, numbers))]
    if line.lead is not None or not stages:
        is_plain = len(line.chain.steps) == 1 and line.chain.steps[0].relation != "=="
        return line.lead if line.lead is not None else ["By the signs of its terms," if is_plain else "Expanding,"]
    parts = [part for k, stage in enumerate(stages) for part in [", and then "] * bool(k) + stage]
    return [str(parts[0]).capitalize(), *parts[1:], ","]


def _say(blocks: list[Block], parts: Parts, lead: str = "") -> None:
    """Sentences that follow each other share a paragraph, unless the second has a lead. An empty one ends it."""
    if parts and not lead and blocks and isinstance(before := blocks[-1], Paragraph):
        blocks[-1] = before._replace(parts=[*before.parts, *[" "] * bool(before.parts), *parts])
    else:
        blocks.append(Paragraph(parts, lead))


def as_blocks(items: Sequence[Item], earlier: Mapping[Line, int] | None = None) -> tuple[list[Block], dict[Line, int]]:
    """Only a line that is cited has a number. Also gives the numbers, with those of the `earlier` lines."""
    items = joined(items)
    cited = {line for item in items for line in _cited(item)}
    numbers = dict(earlier or {})
    for line in (own for own in items if isinstance(own, Line) and own in cited):
        numbers[line] = len(numbers) + 1
    blocks: list[Block] = []
    for item in items:
        if isinstance(item, Sentence):
            parts: Parts = []
            for part in item.parts:
                if isinstance(part, list):
                    parts += _because(part, numbers) or ["by expanding"]
                else:
                    parts.append(f"({numbers[part]})" if isinstance(part, Line) else part)
            _say(blocks, parts, item.lead)
            continue
        parts, (start, (*steps, last)) = _sentence(item, numbers), item.chain
        _say(blocks, parts)
        label = f"({numbers[item]})" if item in numbers else ""
        blocks.append(Display([Chain(start, [*steps, last._replace(reason=label)])]))
    blocks = [own for own in blocks if not isinstance(own, Paragraph) or own.parts or own.lead]
    return blocks, numbers
