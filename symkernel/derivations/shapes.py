"""What the workings need to know of how a term is written."""

from __future__ import annotations

from collections.abc import Iterator

from symkernel.language.arguments import X, sides
from symkernel.language.operators import APPLY, IF, INDEX, PRODUCT, RECURRENCE, WHERE
from symkernel.language.substitution import bound_variable, free_in, rewrite, substitute
from symkernel.language.terms import Applied, Binder, Clause, Number, Term, Variable
from symkernel.language.words import Word
from symkernel.typeset.forms import length


def is_named(term: Term) -> bool:
    """Whether it is a variable, a word such as `fit`, or an entry such as `fhat[1]`."""
    if term.word is INDEX and term.parts[0].word is RECURRENCE:
        return True
    return isinstance(term, Variable) or (term.word is not None and term.word.form in ("name", "item"))


def is_section(term: Term) -> bool:
    """Whether it is K(x, u), at a point u that does not depend on x."""
    return term.word is APPLY and term.parts[0].is_word("K") and term.parts[1] == X and not sides(term.parts[2])


def is_computed(word: Word) -> bool:
    """Whether it has a route to its value other than a definition."""
    return word.compute is not None or word.evaluate is not None


def constant_parts(term: Term) -> Iterator[Term]:
    """The largest parts of an integrand that no bound variable reaches, outside any `where`, choice or loop."""
    if not any(variable.role == "bound" for variable in term.free):
        yield term
    elif isinstance(term, Applied) and term.word not in (WHERE, IF):
        for part in term.parts:
            yield from constant_parts(part)


def has_fraction(term: Term) -> bool:
    return any(
        (part.word is PRODUCT and "/" in part.marks) or (isinstance(part, Number) and part.value.q > 1)
        for part in term.walk()
    )


def solved_part(term: Term) -> Term | None:
    """The end of a product, if that is `inv(M) @ v`."""
    is_solved = term.word is PRODUCT and term.marks[-1] == "@" and term.parts[-2].is_word("inv")
    return Applied(PRODUCT, term.parts[-2:], "*@") if is_solved else None


def goes_by_name(macro: Term) -> bool:
    """Whether a macro is printed by its name. A plain number or a single word is not, since it may occur by chance."""
    return length(macro) > 2 and bool(macro.free or any(word.form != "syntax" for word in macro.words))


def standardised(term: Term) -> Term:
    """The term with the least serial for each bound variable, so that a macro is the same term inside any loop."""

    def rule(part: Term) -> Term:
        if not isinstance(part, Binder):
            return part
        new, clauses = dict[Variable, Variable](), list[Clause]()
        for variable, clause in part.clauses:
            source = substitute(clause, new)
            # A kernel's arguments and the variable of a derivative mean something outside it too.
            if variable is not None and variable.role == "bound" and variable != clause:
                new[variable] = bound_variable(variable.name, variable.sort, part.free | free_in(new.values()))
            clauses.append((variable and new.get(variable, variable), source))
        return Binder(part.word, substitute(part.body, new), clauses, part.sort)

    return rewrite(term, rule)
