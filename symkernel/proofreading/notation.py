"""The entries of a lexicon that a problem file gives: by its notation, or by a name's own letter."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from symkernel import limits
from symkernel.errors import InputError, abridged
from symkernel.language.formulas import Formula
from symkernel.language.lets import entries_of
from symkernel.language.words import VOCABULARY
from symkernel.problems.entries import about
from symkernel.problems.givens import size_names
from symkernel.problems.problem import Problem
from symkernel.proofreading.failures import RefusedNameError, notation_line, quoted
from symkernel.proofreading.lexicon import Entry, Lexicon
from symkernel.proofreading.naming import is_set_apart, own_letter, usual_form
from symkernel.tex.atoms import ROUND, Atom, Row, atoms_in
from symkernel.tex.layout import row_of
from symkernel.tex.papers import Paper
from symkernel.tex.tokens import Place

HOLE = re.compile(r"#([1-9])")


def formula_of(key: str) -> Formula:
    """The key with a stand-in for each hole. That has no name in it, and may be applied, as a function would be."""
    return Formula.of(HOLE.sub("(1 + 1)", key))


def entries_for(
    key: str, tex: str | Sequence[str], rank: int, problem: Problem, paper: Paper, start: Place | None
) -> Iterator[Entry]:
    """One for each of the key's spellings, with the macros that are in force from `start` on."""
    with about(abridged(key)):
        formula_of(key)
        wanted = sorted(set(HOLE.findall(key)))
        for text in [tex] if isinstance(tex, str) else tex:
            spelling = row_of(paper.expanded(text, start))
            for atom in atoms_in(spelling):
                if atom.kind == "unknown" and not atom.text.startswith("the command"):
                    raise InputError(f"{abridged(text)!r} has {atom.text}. Copy the spelling from the paper.")
            holes = [atom.text for atom in atoms_in(spelling) if atom.kind == "hole"]
            limits.require(len(holes), limits.SPELLING_HOLES, "the number of holes in a spelling")
            if sorted(set(holes)) != wanted or wanted != [str(k + 1) for k in range(len(wanted))]:
                raise InputError(f"the key and {abridged(text)!r} must have the same holes, numbered from #1.")
            if len(holes) == sum(1 for _ in atoms_in(spelling)):
                raise InputError(f"{abridged(text)!r} has no fixed text. Write the paper's own letters.")
            yield _with_arguments(Entry(spelling, key, rank), problem)


def _with_arguments(entry: Entry, problem: Problem) -> Entry:
    """The bare name of a sequence or a function, such as `fhat` or `k`, is followed by an index or by arguments."""
    name, last = entry.meaning, entry.spelling[-1]
    if name in problem.let and problem.let[name].takes_arguments:
        usage = next(iter(entries_of({name: problem.let[name]})))
    elif name in problem.let or name in problem.given or name in {*size_names(problem.given), *problem.data_symbols}:
        return entry
    else:
        word = VOCABULARY.get(name) or VOCABULARY.get(f"{name}[]")
        word = VOCABULARY["kernel[]"] if name == "kernel" else word
        usage = re.sub(r", \[.*?\]", "", word.usage) if word is not None else name
    if usage == name or (usage.endswith("]") and last.below):
        return entry
    numbers = [str(count + 1) for count in range(usage.count(",") + 1)]
    holes = sum(((Atom("sign", ","), Atom("hole", number)) for number in numbers), ())[1:]
    arguments = ", ".join(f"#{number}" for number in numbers)
    if usage.endswith("]"):
        return entry._replace(
            spelling=(*entry.spelling[:-1], replace(last, below=holes)), meaning=f"{name}[{arguments}]"
        )
    bracket = Atom("fenced", ROUND, parts=(holes,))
    return entry._replace(spelling=(*entry.spelling, bracket), meaning=f"{name}({arguments})")


def own_entries(
    names: Mapping[str, int], notation: Sequence[Entry], problem: Problem, rows: Mapping[int, Sequence[Row]]
) -> Iterator[Entry]:
    """Each name by its own letter, in the one font that the paper gives it. `rows` are those that each rank covers."""
    for rank in set(names.values()):
        spelt, seen = Lexicon(entry for entry in notation if entry.rank >= rank), defaultdict(list)
        for atom in _free_letters(rows[rank], spelt):
            seen[usual_form(atom.text)].append(atom)
        for name in (name for name in names if names[name] == rank):
            if letter := own_letter(name):
                for entry in _by_letter(name, rank, Atom("letter", letter[0], below=letter[1]), seen[letter[0]]):
                    yield _with_arguments(entry, problem)


def _by_letter(name: str, rank: int, plain: Atom, seen: Sequence[Atom]) -> Iterator[Entry]:
    below = plain.below

    def forms(atoms: Iterable[Atom]) -> list[Atom]:
        return list(dict.fromkeys(replace(atom.bare, below=below) for atom in atoms if not is_set_apart(atom)))

    whole = forms(atom for atom in seen if atom.below == below)
    indexed = [] if below else forms(atom for atom in seen if atom.below)
    if len(found := whole or indexed or [plain]) > 1:
        reason = f"the paper has both {quoted((found[0],))} and {quoted((found[1],))}, and {name} may be either"
        refusal = RefusedNameError(reason, notation_line(name, (found[0],)))
        yield from (Entry((atom,), name, rank, refusal) for atom in dict.fromkeys([*found, *indexed]))
        return
    yield from (Entry((atom,), name, rank) for atom in found)
    # The entries of a bold column are set in italics.
    yield from (Entry((atom,), name, rank, needs_index=True) for atom in indexed if not atom.font and atom not in found)


def _free_letters(rows: Iterable[Row], spelt: Lexicon) -> Iterator[Atom]:
    """The letters that are neither part of a spelling, nor under an accent, nor in a subscript."""
    for row in rows:
        place = 0
        while place < len(row):
            atom, end = row[place], place + 1
            matches = [found for _, found in spelt.candidates(row, place) if not found.rest.below]
            if matches:
                found = max(matches, key=lambda own: own.end)
                inner, end = [*found.holes.values(), found.rest.above], found.end
            else:
                inner = [atom.above, *(atom.parts if atom.kind != "accent" else ())]
                yield from [atom] * (atom.kind == "letter")
            yield from _free_letters(inner, spelt)
            place = end
