"""Each sign of a display is one relation, with the sides and the qualifications that a reader would give it."""

import random

import pytest

from symkernel.tex.atoms import atoms_in
from symkernel.tex.chains import relations_of
from symkernel.tex.layout import row_of
from symkernel.tex.papers import paper_of
from symkernel.tex.tokens import NOWHERE, Display, Token
from symkernel.tex.writing import tex_of


def relations(body, environment="align"):
    (display,) = paper_of(rf"\begin{{{environment}}}{body}\end{{{environment}}}").displays
    return relations_of(display)


def shown(relation):
    """`!` stands for an obstacle or an unknown, and `?` for a caveat."""
    if relation.obstacle or any(atom.kind == "unknown" for atom in atoms_in(relation.left + relation.right)):
        return "!"
    words = [tex_of(relation.left), relation.sign, tex_of(relation.right)]
    words += [f"for {tex_of((each.letter,))}:{tex_of(each.low)}..{tex_of(each.high)}" for each in relation.ranges]
    words += [f"if {tex_of(each.left)} {each.sign} {tex_of(each.right)}" for each in relation.premises]
    return " ".join(words).strip() + "?" * bool(relation.caveat)


def read(body, environment="align"):
    return "; ".join(map(shown, relations(body, environment)))


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (r"a &= b \le c \\ &< d.", r"a = b; b \le c; c < d"),
        (r"a &= b & c &= d \\ &= e & &= f", "a = b; c = d; b = e; d = f"),
        (r"a &= b & -c &= d", "a = b; -c = d"),
        (r"a &=& b \\ && + c \\ &=& d", "a = b + c; b + c = d"),
        (r"a &= b - \\ &\quad - c = \\ &= d", "a = b - c; b - c = d"),
        (r"a &= b \\ &- c = d", "a = b - c; b - c = d"),
        (r"a &= b \\ -c &= d", "a = b; -c = d"),
        (r"a = b \\ -c = d", "a = b - c?; b - c = d?"),
        (r"a &= b \\ c \\ &= d", "a = b; c = d"),
        (r"&a \\ &\quad + b \\ &= c, \\ &= d", "a + b = c; c = d"),
        (r"a &= B \\ &\quad C", "a = B C?"),
        (r"a &= B \\ & C \\ &= d", "!; !"),
        (r"a = b, c = d \quad e = f \text{ and } g = h", "a = b; c = d; e = f; g = h"),
        (r"a = b, \quad c = d \\ = e", "a = b; c = d; !"),
        (r"a = \sum_i \quad b_i = c", r"a = \sum_i b_i; \sum_i b_i = c"),
        (r"a = b.c = d", "a = b . c; b . c = d"),
        (r"a, b \ge 0", r"a, b \ge 0"),
        (r"&= a \\ &= b", "= a; a = b"),
        (r"\begin{split} a &= \left( b \right. \\ &\left. + c \right) \end{split}", "a = (b + c)"),
        (r"\begin{array}{rcl} a &=& b \\ &=& c \end{array}", "a = b; b = c"),
        (r"a &= b && \text{Jensen} \\ &= c && \text{by definition of } K \\ &= d", "a = b; b = c; c = d"),
        (r"a &= b \quad (\text{as $K$ is symmetric}) \\ &= c \quad \text{since } x = y", "a = b; b = c; x = y?"),
        (r"a &= b \intertext{and so} &= c \intertext{which by symmetry is} &= d", "a = b; b = c; c = d"),
        (r"a &= b \intertext{If $x = 0$ this is} &= c", "a = b; b = c?"),
        (r"\text{Primal}: && a &= b", "a = b"),
        (r"\text{Var}(x) = a + \text{small terms}", "!"),
        (r"P(X \le 1) = \sum_{i=1}^n x_i \in S", r"P(X \le 1) = \sum_{i = 1}^n x_i"),
        (r"f = \begin{cases} 1 & x > 0 \\ 0 & x \le 0 \end{cases}", "!"),
        (r"f = \left\{ \begin{array}{ll} 1 & x > 0 \\ 0 & x \le 0 \end{array} \right.", "!"),
        (r"a :&= b =: c = d", "a := b; b =: c; b = d"),
        (r"a \overset{\text{def}}{=} b \stackrel{\Delta}{=} c \stackrel{(a)}{\leq} d", r"a := b; b := c; c \le d"),
        (r"a \overset{!}{=} b \overset{d}{=} c \not= d \equiv e =_d f", r"a = b?; !; c \ne d; d \equiv e; !"),
        (r"a = 2 <x, y> - b", "!; !; !"),
        (r"a_i = b, \quad i = 1, 2, \dots, n", "a_i = b for i:1..n; !"),
        (r"a_i = b, \quad i = 1, 3, \dots, n", r"a_i = b?; i = 1, 3, \dots, n?"),
        (r"a_i = b_j, i, j = 1, \dots, n", "a_i = b_j for i:1..n for j:1..n; !"),
        (r"a_i = b, \quad 1 \le i \le n", "a_i = b for i:1..n; !; !"),
        (r"f(x) = b, \quad 0 \le x \le 1", r"f(x) = b if 0 \le x if x \le 1; 0 \le x?; x \le 1?"),
        (r"a_i = b \quad \text{for $i = 1, \dots, n$}", "a_i = b for i:1..n"),
        (r"a_i = b \quad (i \in [n])", "a_i = b for i:1..n"),
        (r"w(n) = b \qquad 0 \le n \le M - 1", r"w(n) = b if 0 \le n if n \le M - 1; 0 \le n?; n \le M - 1?"),
        (r"A x = b, \quad |x| = 1", r"A x = b if \lvert x \rvert = 1; \lvert x \rvert = 1?"),
        (r"a &= b && \eqref{first} \\ &= c \quad (\ref{second})", "a = b; b = c"),
        (r"\forall i: a_i = b", "a_i = b for i:.."),
        (r"a_i = b \quad \forall i \in S", "a_i = b?"),
        (r"a_i = 0, i = 1, \dots, m \\ a_i = 1, i = m, \dots, n", "a_i = 0 for i:1..m; !; a_i = 1 for i:m..n; !"),
        (r"f(x) > 0 \text{ if } x > 0 \text{ and } y < 1", "f(x) > 0 if x > 0 if y < 1; x > 0?; y < 1?"),
        (r"x > 0, \quad f(x) > 0", "x > 0?; f(x) > 0 if x > 0"),
        (r"\text{if } a > 0 \text{ then } b > 0", "a > 0?; b > 0 if a > 0"),
        (r"a &= b \\ \implies c &= d", "a = b?; c = d if a = b"),
        (r"a \approx b \Rightarrow c = d", r"a \approx b?; c = d?"),
        (r"\Rightarrow c = d", "c = d?"),
        (r"a = b \to c = d", "a = b?; c = d?"),
        (r"a = b, \text{ where } b = c + d", "a = b; b = c + d"),
        (r"a = b \text{ where } b c = 1", "a = b if b c = 1; b c = 1?"),
        (r"a = b \text{ for some } b", "a = b?"),
        (r"a < b \quad \text{with high probability}", "a < b?"),
        (r"a = b \quad \unheardof \quad c > 0", "a = b?; !"),
        (r"\min_w \quad & f(w) \\ \text{s.t.} \quad & A w = b \\ & B w = c", "A w = b?; B w = c?"),
    ],
)
def test_displays(body, expected):
    assert read(body) == expected


def test_environments():
    assert read(r"A B \\ C = D", "multline") == "A B C = D"
    assert read(r"A B \\ C = D", "gather") == "!"
    assert read(r"{2} a &= b &&+ c &&= d", "alignat") == "a = b + c; b + c = d"
    assert read(r"\lefteqn{a} \\ &=& b \\ & & {} - c", "eqnarray") == "a = b - c"


def test_a_relation_is_at_the_line_of_its_sign():
    assert [each.place.line for each in relations("a\n&=\nb \\\\\n&\\le c, \\quad d\n:= e")] == [2, 4, 5]


def test_a_display_past_the_limits_is_not_dropped():
    for texts in ("a=" * 2000, "a=" * 20_000, "{" * 50 + "a=b" + "}" * 50):
        (relation,) = relations_of(Display("equation", tuple(map(Token, texts)), NOWHERE))
        assert relation.obstacle


def test_any_layout_of_a_chain_has_its_steps():
    draw = random.Random(0)
    terms = ["a b", "x_i^2", r"\frac{a}{b}", r"\|x\|", "|a|", "P(x < 1)", r"\sum_{i=1}^n c_i", r"\log x"]
    breaks = ["", "", r"\\ &", r"\nonumber \\ &\quad", r"\quad \text{(by (3))} \\ &", r"&& \text{Jensen} \\[1ex] &"]
    for _ in range(150):
        sides = [draw.choices(terms, k=draw.randint(1, 3)) for _ in range(draw.randint(2, 4))]
        signs = draw.choices(["=", r"\le"], k=len(sides) - 1)
        body = " - ".join(sides[0]) + " &"
        for at, (sign, side) in enumerate(zip(signs, sides[1:])):
            body += f" {draw.choice(breaks) if at else ''} {sign} {side[0]}"
            body += "".join(f" {draw.choice(breaks)} - {term}" for term in side[1:])
        rows = [row_of(paper_of("").expanded(" - ".join(side))) for side in sides]
        found = [(each.left, each.sign, each.right, each.caveat) for each in relations(body + ".")]
        assert found == [(left, sign, right, "") for left, sign, right in zip(rows, signs, rows[1:])], body


SOUP = r"""a b i 1 2 . , ; : = = = < > + - ^ _ ' { } { } ( ) [ ] | | \| & \\ \\ \quad \left \right \big \le \in \dots
\to \forall \Rightarrow \text \mathrm \bf \frac \over \sqrt \hat \overset \underbrace \not \sum \log \intertext \kern
$ #1 \begin{pmatrix} \end{pmatrix} \begin{array} \end{array} \begin{split} \end{split} \substack \label \strange ² é
\text·{·i·f·} \text·{·a·n·d·} \text·{·f·o·r·} \text·{·b·y·~·x·} \text·{·w·h·e·r·e·} \text·{·s·.·t·.·}"""


def test_no_soup_of_tokens_is_an_error():
    draw = random.Random(0)
    for _ in range(3000):
        texts = "·".join(draw.choices(SOUP.split(), k=draw.randint(0, 24))).split("·")
        tokens = tuple(Token(text, NOWHERE._replace(order=at)) for at, text in enumerate(texts))
        found = relations_of(Display(draw.choice(["align", "multline", "eqnarray"]), tokens, NOWHERE))
        orders = [each.place.order for each in found]
        assert orders == sorted(set(orders)), texts
        assert all(each.obstacle or (each.right and (each.left or each is found[0])) for each in found), texts
        assert r"\strange" not in tex_of(row_of(tokens))
