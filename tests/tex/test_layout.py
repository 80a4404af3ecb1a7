"""Spellings that look the same are one row, and those that do not are not."""

import random

import pytest

from symkernel.tex.atoms import FENCES, Atom, atoms_in
from symkernel.tex.layout import row_of
from symkernel.tex.papers import paper_of
from symkernel.tex.tokens import Token
from symkernel.tex.writing import tex_of

PAPER = paper_of("")


def row(spelling):
    return row_of(PAPER.expanded(spelling))


def is_known(atoms):
    return all(atom.kind != "unknown" for atom in atoms_in(atoms))


@pytest.mark.parametrize(
    ("spelling", "same", "other"),
    [
        (r"\displaystyle\sum\limits_{i}^{n} {{x}}\,\label{a}\nonumber", r"\sum^n_i x", r"\sum_n^i x"),
        (r"\Bigl( a \Bigr) \left[ b \right]^2", "(a)[b]^2", "(a)(b)^2"),
        (r"\underbrace{a+b}_{=0} - \cancel{c}\textcolor{red}{d}\boxed{e}\phantom{f}", "a+b-cde", "a+b-cdef"),
        (r"x^{\prime 2} y^\prime", "x'^2 y'", "x^2 y'"),
        (r"{x_i}^2 {(a+b)}^T", "x_i^2 (a+b)^T", "x_{i^2} (a+b)^T"),
        ("{A^{-1}}^T", "{{A}^{-1}}^{T}", "A^{-T}"),
        (r"\tfrac12 3 + {a \over b} + \nicefrac ab", r"\frac{1}{2}{3} + \frac ab + \dfrac ab", r"\frac{1}{23}"),
        ("x^12", "x^{1} 2", "x^{12}"),
        (r"1\,000 + 1{,}000", "1000 + 1000", "1 + 1000"),
        (r"{\bf x} \textbf{y} \mathbf{Xw}", r"\mathbf x \mathbf y \mathbf X \mathbf w", r"\bm{xyXw}"),
        (r"\bm x \pmb y \mathit z", r"\boldsymbol{xy} z", "xyz"),
        (r"\bm{\mathcal X}", r"\mathcal{\boldsymbol X}", r"\mathcal X"),
        (r"A^\mathrm T \operatorname{E}", r"A^{\text{T}} {\rm E}", "A^T E"),
        (r"\mathrm{tr} \log x_\text{opt}", r"\operatorname{tr} \mathrm{log} x_{\rm opt}", r"tr \log x_{opt}"),
        (r"\operatorname*{arg\,min}_x", r"\underset{x}{\arg\min}", r"\min_x"),
        (r"\hat{\mathbf w} \widehat{f_i} \overline x", r"\mathbf{\hat w} \hat f_i \bar x", r"\hat w \hat f_i \bar x"),
        (r"\overline{x^2}", r"\bar{x^{2}}", r"\bar x^2"),
        (r"A^\intercal x_\ast \cdots", r"A^\top x_* ...", r"A^\top x_\star \ldots"),
        ("α ≤ A⁻¹ × 𝐱", r"\alpha \leqslant A^{-1} \times \mathbf x", r"\alpha \le A^{-1} \times x"),
        (r"\varepsilon", "ε", r"\epsilon"),
        ("|a||b|", r"\lvert a\rvert \lvert b\rvert", r"\|ab\|"),
        (r"||x||_2\,||y||", r"\|x\|_2 \left|\left| y \right|\right|", "|x|_2 |y|"),
        (r"\big||a|-|b|\big|", "||a|-|b||", r"\|a - b\|"),
        (r"\big| |A| \big|", r"\left| |A| \right|", r"\|A\|"),
        (r"\|\|x\| y\|", r"\left\| \lVert x \rVert y \right\|", r"\|x\| \|y\|"),
        ("|a| - b|c|", r"\lvert a\rvert - b \lvert c\rvert", r"\lvert a\lvert -b\rvert c\rvert"),
        ("|a||b||c|", r"\lvert a\rvert \lvert b\rvert \lvert c\rvert", r"|a \|b\| c|"),
        ("||a|| ||b|| ||c||", r"\|a\| \|b\| \|c\|", "|a||b||c|"),
        ("p(y|x) E[|x| | y]", r"p\left(y \middle| x\right) E[\lvert x\rvert \mid y]", "p(y, x)"),
        (r"\left< a, b \right> + <c, d>", r"\langle a, b\rangle + \langle c, d\rangle", "(a, b) + (c, d)"),
        (r"\left( a + \right. \\ & \left. + b \right)", "(a + b)", "(a) + (b)"),
        (
            r"\left(\begin{array}{c|c} a & b \\ \hline c & d \\ \end{array}\right)",
            r"\begin{pmatrix} a & b \\[2pt] c & d \end{pmatrix}",
            r"\begin{pmatrix} a & b & c & d \end{pmatrix}",
        ),
        (r"\substack{a \\ [b]}", r"\begin{smallmatrix} a \\ {[b]} \end{smallmatrix}", r"\substack{a}"),
    ],
)
def test_spellings(spelling, same, other):
    assert is_known(row(spelling))
    assert row(spelling) == row(same) != row(other)
    assert row(tex_of(row(spelling))) == row(spelling)


@pytest.mark.parametrize(
    "spelling",
    [
        *(
            "||a||b||c||",
            "|||A|||",
            "[0, 1)",
            "(a",
            "a)",
            "x^2^3",
            "{}^T A",
            r"2\,3",
            r"\cancelto{0}{x}",
            r"\binom nk",
        ),
        *(
            r"\left. f \right|_{x=0}",
            r"a \text{ is small } b",
            r"\lfloor x \rfloor",
            r"\overset{\circ}{x}",
            r"(a \\ b)",
        ),
        r"\begin{cases} 1 & x > 0 \end{cases}",
    ],
)
def test_what_is_doubtful_is_unknown(spelling):
    assert not is_known(row(spelling))


@pytest.mark.parametrize("piece", ["{", "(", "|", r"\sqrt", r"\hat", "x^{", r"\mathbf", r"a\over"])
def test_depth_is_bounded(piece):
    texts = [piece] if piece[0] == "\\" else ["a", r"\over"] if "over" in piece else list(piece)
    closing = {"{": "}", "(": ")", "|": "|"}.get(piece[-1], " ")
    assert not is_known(row_of([Token(text) for text in [*texts * 2000, "x", *closing * 2000]]))


def test_an_unknown_is_written_as_text():
    written = tex_of((Atom("unknown", r"the command \input{x}$%^~"),))
    assert written == r"\text{[the command \textbackslash{}input\{x\}\$\%??]}"


def random_row(draw, depth):
    atoms = []
    for _ in range(draw.randint(1, 3)):
        atom = random_atom(draw, depth)
        if atoms and (draw.random() < 0.4 or atom.kind == atoms[-1].kind == "number"):
            atoms.append(Atom("sign", draw.choice(["+", "-", "/", ",", r"\cdot", r"\le", "=", r"\mid"])))
        atoms.append(atom)
    return tuple(atoms)


def random_atom(draw, depth):
    kinds = ["letter", "number", "word", *(["fenced", "fenced", "fraction", "root", "matrix", "accent"] * (depth > 0))]
    kind, font = draw.choice(kinds), draw.choice(["", "", r"\mathbf", r"\boldsymbol", r"\mathbb", r"\mathsf"])
    scripts = {name: random_row(draw, depth - 1) for name in ("below", "above") if depth and draw.random() < 0.2}
    scripts["primes"] = draw.choice([0, 0, 0, 1, 2])
    texts = {"letter": ["x", "K", r"\alpha"], "number": ["1", "20", "0.5"], "word": ["log", "tr", "argmin"]}
    if kind in texts:
        return Atom(kind, draw.choice(texts[kind]), "" if kind == "word" else font, **scripts)
    if kind == "accent":
        return Atom(kind, draw.choice([r"\hat", r"\bar"]), parts=((random_atom(draw, 0),),), **scripts)
    count = {"fenced": 1, "fraction": 2, "root": draw.randint(1, 2), "matrix": draw.choice([2, 4])}[kind]
    parts = tuple(random_row(draw, depth - 1) for _ in range(count))
    text = draw.choice(FENCES) if kind == "fenced" else ""
    return Atom(kind, text, parts=parts, columns=2 * (kind == "matrix"), **scripts)


def test_what_is_written_reads_back():
    draw = random.Random(0)
    for _ in range(300):
        atoms = random_row(draw, 2)
        assert row(tex_of(atoms)) == atoms, tex_of(atoms)


def test_bars_pair_side_by_side_where_they_can():
    assert row(r"\|f\| c \|g\| + |a|b|c|") == row(
        r"\lVert f \rVert c \lVert g \rVert + \lvert a \rvert b \lvert c \rvert"
    )


def test_two_bold_ones_are_two_atoms():
    assert row(r"\mathbf 1 \mathbf 1^T") == row(r"\mathbf 1") + row(r"\mathbf 1^T")
