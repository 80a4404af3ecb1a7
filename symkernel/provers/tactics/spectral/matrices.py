"""The symmetric matrices of which a statement may be a function."""

from __future__ import annotations

from collections.abc import Iterator

from symkernel.checker.expressions import Expr, Word, identity, of_word, transposed
from symkernel.checker.nodes import ONE
from symkernel.provers.algebra.knowledge import Knowledge
from symkernel.provers.algebra.shapes import coefficients, plain, word_order
from symkernel.provers.tactics.sums.inside import deep_letters

_MOST_MATRICES = 3


def with_eigenvalues(form: Expr) -> list[Expr]:
    """The matrices whose eigenvalues it names."""
    return [own.args[0] for own in deep_letters(form) if own.kind == "eigenvectors"]


def _root(word: Word) -> Iterator[tuple[Expr, int]]:
    """The least symmetric word of which this one is a power, and the exponent."""
    for k in range(1, len(word) + 1):
        if word[:k] * (len(word) // k) == word and word[:k] == transposed(word[:k]) and word[0].rows is not ONE:
            if all(plain(own).kind != "inverse" for own in word):
                yield of_word(word[:k], ONE), len(word) // k
            return


def _inside(matrix: Expr) -> Iterator[Expr]:
    """What is left of a matrix without its multiple of the identity, and without a unit."""
    words = {word: c for word, c in coefficients(matrix).items() if word}
    roots = [own for word in words for own, _ in _root(word)]
    if len(roots) == len(words) and len(set(roots)) == 1:
        yield roots[0]
    elif words and matrix == matrix.T:
        lead = words[max(words, key=word_order)]
        rest = matrix - coefficients(matrix).get((), lead - lead) * identity(matrix.rows)
        yield lead**-1 * rest if lead.is_unit else rest


def powers_in(form: Expr) -> Iterator[tuple[Expr, int]]:
    """Its words, traces and quadratic forms that are powers of a symmetric word."""
    for _, word in form.terms:
        yield from _root(word)
    for atom in form.letters:
        word = atom.args[0] if atom.kind in ("closed", "trace") else ()
        for k in range(len(word) if atom.kind == "trace" else (len(word) + 1) // 2):
            yield from _root(word[k:] + word[:k] if atom.kind == "trace" else word[k : len(word) - k])


def candidates(knowledge: Knowledge, form: Expr) -> list[Expr]:
    """Those whose eigenvalues are named come first, then those in inverses and determinants, then high powers."""
    arguments = [own.args[0] for own in deep_letters(form) if own.kind in ("inverse", "det")]
    found = [own for matrix in arguments if not matrix.is_number for own in _inside(knowledge.normal(matrix))]
    found += [own for own, k in sorted(powers_in(form), key=lambda pair: -pair[1]) if k > 1 and not found]
    return list(dict.fromkeys(with_eigenvalues(form) or found))[:_MOST_MATRICES]


def degree(form: Expr) -> int:
    """The highest power in it of one inverse, or of one symmetric word."""
    words = [*(word for _, word in form.terms), *(x.args[0] for x in form.letters if x.kind in ("closed", "trace"))]
    inverses = (word.count(x) for word in words for x in word if x.kind == "inverse")
    return max([*(k for _, k in powers_in(form)), *inverses], default=0)
