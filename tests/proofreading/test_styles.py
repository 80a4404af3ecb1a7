"""Random terms whose shapes fit, printed in several house styles, are read back as the same terms."""

from random import Random
from typing import NamedTuple

import pytest

from symkernel.problems.claim import Claim
from symkernel.problems.preparation import prepare
from tests.proofreading.reading import read

SHAPES = {"A": "mm", "B": "mm", "X": "mn", "S": "nn", "u": "m1", "v": "m1", "w": "n1", "b": "11", "eta": "11"}
GIVEN = {name: f"matrix({r}, {c})" if r != "1" else "number" for name, (r, c) in SHAPES.items()}
SUM, PRODUCT, SCRIPTED, ATOM = range(4)
MACROS = r"""
\newcommand{\T}{^{\mathsf T}} \newcommand{\p}[1]{\bigl(#1\bigr)} \def\inv{^{-1}} \DeclareMathOperator{\Tr}{Tr}
\newcommand{\sq}[2][2]{\left\lVert #2 \right\rVert_{#1}^2} \newcommand{\m}[1]{\boldsymbol{#1}}
"""


class Style(NamedTuple):
    matrix: str
    bracket: str
    transpose: str
    inverse: str
    times: str
    fraction: str
    trace: str
    det: str
    square: str
    inner: str
    sum: str
    display: str


STYLES = {
    "plain": Style(
        "%s",
        "(%s)",
        "^T",
        "^{-1}",
        " ",
        r"\frac{%s}{%s}",
        "tr(%s)",
        r"\det(%s)",
        r"\|%s\|^2",
        r"\langle %s, %s \rangle",
        r"\sum_{%s=1}^%s",
        r"\[ %s = 0 \]",
    ),
    "bold": Style(
        r"\mathbf{%s}",
        r"\left( %s \right)",
        r"^\top",
        "^{-1}",
        r"\,",
        r"\dfrac{%s}{%s}",
        r"\operatorname{tr}\left[%s\right]",
        r"\left| %s \right|",
        r"\left\| %s \right\|_2^2",
        r"\left< %s, %s \right>",
        r"\sum\limits^{%.0s%s}_{INDEX=1}",
        "\\begin{align*}\n %s \\\\ &= 0.\n\\end{align*}",
    ),
    "primes": Style(
        r"{\bf %s}",
        "[%s]",
        "'",
        "^{-1}",
        r" \times ",
        r"{%s \over %s}",
        r"{\rm Tr}\{%s\}",
        r"\det[%s]",
        r"\Vert %s \Vert^{2}",
        r"\big\langle %s ,\; %s \big\rangle",
        r"\sum_{1 \le %s \leq %s}",
        r"\begin{eqnarray} %s & = & 0 \nonumber \end{eqnarray}",
    ),
    "macros": Style(
        r"\m{%s}",
        r"\p{%s}",
        r"\T",
        r"\inv",
        "~",
        r"\tfrac{%s}{%s}",
        r"\Tr\p{%s}",
        r"\det\p{%s}",
        r"\sq{%s}",
        r"\langle{%s},{%s}\rangle_2",
        r"\sum_{%s \in [%s]}",
        "$$ %s = 0, $$",
    ),
}


class Printed(NamedTuple):
    text: str
    tex: str
    level: int = ATOM


class Writer:
    """It writes one term twice: in the claim language with every bracket, and as an author would."""

    def __init__(self, seed, style):
        self.random, self.style = Random(seed), style

    def tight(self, term, level):
        return term.tex if term.level >= level else self.style.bracket % term.tex

    def name(self, shape):
        name = self.random.choice([name for name, own in SHAPES.items() if own == shape])
        return Printed(name, self.style.matrix % name if shape != "11" else name.replace("eta", r"\eta "))

    def transposed(self, term):
        return Printed(f"({term.text}).T", self.tight(term, ATOM) + self.style.transpose + " ", SCRIPTED)

    def times(self, left, sign, right):
        tex = self.tight(left, SCRIPTED) + self.style.times + self.tight(right, SCRIPTED)
        return Printed(f"({left.text}) {sign} ({right.text})", tex, PRODUCT)

    def term(self, shape, depth):
        if depth == 0:
            return self.name(shape) if shape in SHAPES.values() else self.transposed(self.name(shape[::-1]))
        random, style, side = self.random, self.style, self.random.choice("mn")

        def part(own):
            return self.term(own, random.randrange(depth))

        kinds = ["sum", "scaled", "product", "fraction"]
        kinds += ["trace", "det", "square", "inner", "loop", "log", "power"] if shape == "11" else ["transpose"]
        match random.choice(kinds + ["inverse"] * (shape in ("mm", "nn"))):
            case "sum":
                left, sign, right = part(shape), random.choice("+-"), part(shape)
                tex = f"{self.tight(left, PRODUCT)} {sign} {self.tight(right, PRODUCT)}"
                return Printed(f"({left.text}) {sign} ({right.text})", tex, SUM)
            case "scaled":
                return self.times(part("11"), "*", part(shape))
            case "product":
                return self.times(part(shape[0] + side), "@", part(side + shape[1]))
            case "fraction":
                top, bottom = part(shape), part("11")
                return Printed(f"({top.text})/({bottom.text})", style.fraction % (top.tex, bottom.tex), SCRIPTED)
            case "transpose":
                return self.transposed(part(shape[::-1]))
            case "inverse":
                inside = part(shape)
                return Printed(f"inv({inside.text})", self.tight(inside, ATOM) + style.inverse + " ", SCRIPTED)
            case "trace" | "det" as word:
                inside = part(side * 2)
                return Printed(f"{word}({inside.text})", getattr(style, word) % inside.tex, PRODUCT)
            case "square":
                inside = part(side + "1")
                return Printed(f"norm2({inside.text})", style.square % inside.tex, SCRIPTED)
            case "inner":
                left, right = part(side + "1"), self.times(part("11"), "*", part(side + "1"))
                text = f"norm2({left.text})" if left == right else f"({left.text}).T @ ({right.text})"
                return Printed(text, style.inner % (left.tex, right.tex))
            case "loop":
                column, index = part(side + "1"), "ijkpq"[depth]
                sign = (style.sum % (index, side)).replace("INDEX", index)
                head = column.text if column.level == ATOM else f"({column.text})"
                text = f"sum({head}[{index}] for {index} in range(1, {side} + 1))"
                return Printed(text, f"{sign} {style.bracket % column.tex}_{index} ", SUM)
            case "log":
                inside = part("11")
                return Printed(f"log({inside.text})", r"\ln" + style.bracket % inside.tex, PRODUCT)
        base = part("11")
        return Printed(f"({base.text})^3", self.tight(base, ATOM) + "^3 ", SCRIPTED)


def term_of(text, problem):
    return prepare(Claim(str(Claim(text).statement)), problem, is_open=True).conclusion


@pytest.mark.parametrize("style", STYLES)
def test_a_printed_term_is_read_back(style):
    for seed in range(100):
        writer = Writer(seed, STYLES[style])
        printed = writer.term(writer.random.choice(["11", "11", "mm", "mn", "m1", "1n"]), 4)
        (reading,) = read(MACROS + STYLES[style].display % printed.tex, given=GIVEN)
        assert reading.kind == "claim", (printed.tex, reading.reason)
        assert term_of(reading.text, reading.problem) == term_of(f"{printed.text} == 0", reading.problem), printed.tex
