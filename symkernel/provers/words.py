"""The words that a proof up to a size knows. Any other is unfolded if it has a definition, and is otherwise refused."""

from __future__ import annotations

from symkernel.errors import abridged
from symkernel.language import operators as syntax
from symkernel.language.definitions import definition_of, unfolded
from symkernel.language.terms import Term, Variable
from symkernel.language.text import text_of
from symkernel.language.words import VOCABULARY, Word, word_named
from symkernel.provers.failures import StuckError
from symkernel.provers.reach import is_strange_form

Words = frozenset[Word]


def words_named(keys: str) -> Words:
    return frozenset(map(word_named, keys.split()))


# A scalar function takes numbers to numbers, and its entry says all that a proof may use of it.
_ARITHMETIC = (
    words_named("sum prod all any len range")
    | {word for word in VOCABULARY.values() if word.scalar is not None and not word.scalar.of_whole_numbers}
    | {syntax.SUM, syntax.PRODUCT, syntax.NEGATIVE, syntax.POWER, syntax.EACH}
    | {syntax.COMPARE, syntax.AND, syntax.OR, syntax.NOT, syntax.IF}
)
_LISTS = words_named("reversed") | {syntax.LIST, syntax.INDEX, syntax.SLICE, syntax.BLANK}
# These are the same in every inner-product space.
OF_VECTORS = _ARITHMETIC | _LISTS | words_named("n members f w[] fhat[] norm2 inner")
# These depend on nothing but the kernel's values at the points, provided that points are only handed to functions.
OF_THE_GRAM_MATRIX = (
    _ARITHMETIC
    | _LISTS
    | {syntax.APPLY, syntax.TRANSPOSE}
    | words_named("a T steps G I Y objective x[] y[] gamma[] d[] K det trace inv dot")
    | words_named("loss fit alpha[] root dist dist1 dist2 rank pinv dense psd where")
    | words_named("k variance covariance in_domain project norm2 inner gram")
)


def unsupported(term: Term) -> StuckError:
    return StuckError(f"{abridged(text_of(term), 80)} is outside the forms that can be proved with unknowns")


def _comes_down_to(word: Word, known: Words) -> bool:
    if word in known or word.definition is None:
        return word in known
    return all(_comes_down_to(inner, known) for inner in definition_of(word)[1].words)


def _first_unknown(term: Term, known: Words) -> Term | None:
    """The first part whose word is not known, and does not unfold to words that are."""
    if is_strange_form(term) or (term.word is not None and not _comes_down_to(term.word, known)):
        return term
    found = next(filter(None, (_first_unknown(part, known) for part in term.parts)), None)
    # A slice or a kernel alone would not tell the user which part is meant.
    return term if found is not None and found.sort.kind in ("slice", "kernel") else found


def in_words(term: Term, known: Words) -> Term:
    """The term in these words alone. Raises StuckError, naming the part as the user wrote it, if it has others."""
    if stranger := _first_unknown(term, known):
        raise unsupported(stranger)
    plain = unfolded(term, known)
    # A definition may put its arguments into a form that is not known, as `norm` of a column does.
    if any(map(is_strange_form, plain.walk())):
        raise unsupported(term)
    return plain


def is_argument(term: Term) -> bool:
    """Whether it is the variable of a function, or one of its coordinates."""
    return isinstance(term, Variable) and term.role == "argument"
