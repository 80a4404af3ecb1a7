"""The user's notation, settled for the labels of one chart."""

from __future__ import annotations

from collections.abc import Mapping

from symkernel.derivations.naming import notation_for, other_names
from symkernel.derivations.spellings import Spellings, demanded, with_spellings
from symkernel.errors import InputError
from symkernel.plots.chart import Chart
from symkernel.typeset.clashes import settled
from symkernel.typeset.document import Document
from symkernel.typeset.notation import Notation


class Symbols:
    """The caller's `notation` wins over the problem's `spellings`. Bad LaTeX is refused here, before any long work."""

    def __init__(self, notation: object = None, spellings: Spellings | None = None) -> None:
        own = {} if notation is None else notation
        if not isinstance(own, Mapping):
            raise InputError("notation: a mapping is needed, such as {'a': r'\\lambda'}.")
        self._spellings, given = spellings or {}, {str(label): tex for label, tex in own.items()}
        self._own = demanded({key: tex for key, tex in self._spellings.items() if key not in given}) | given
        Notation(self._own)

    def of(self, chart: Chart) -> Notation:
        """As on a page, no two things in the chart share a symbol."""
        notation = notation_for(chart.goal, with_spellings(chart.goal, self._own, self._spellings))
        notation.require_known(other_names(chart.goal))
        page = Document("", notation=notation)
        for label in chart.labels:
            page.say(*label)
        return settled(page)
