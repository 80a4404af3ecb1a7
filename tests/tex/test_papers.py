"""From LaTeX to displays of expanded tokens."""

import random
import re
from contextlib import suppress

import pytest

from symkernel import limits
from symkernel.errors import InputError, LimitError
from symkernel.tex.atoms import atoms_in
from symkernel.tex.layout import row_of
from symkernel.tex.lexer import ENVIRONMENTS
from symkernel.tex.papers import paper_of, read_paper


def written(tokens):
    """Without spaces, and with `?` for a command that is not followed."""
    return "".join("?" if " (" in token.text else token.text.strip() for token in tokens)


def shown(text, name="paper.tex"):
    return [written(display.tokens) for display in paper_of(text, name).displays]


@pytest.mark.parametrize(
    ("definitions", "use", "expected"),
    [
        (r"\newcommand*\n[2][H]{|#2|_#1}", r"\n x + \n [{]}]{yz}", "|x|_H+|yz|_]"),
        (r"\def\p(#1,#2){#2-#1}", r"\p({a,b},c)", "c-a,b"),
        (r"\def\p#1\over#2.{#2/#1}", r"\p ab\over cd.", "cd/ab"),
        (r"\def\a#1{\def\b##1{#1##1}}\a x", r"\b y", "xy"),
        (r"\def\a{x}\let\b=\a\def\a{y}", r"\a\b", "yx"),
        (r"\let\old\vec\renewcommand{\vec}[1]{\old{#1}'}", r"\vec x", r"\vec{x}'"),
        (r"\let\le\geq", r"a\le b", r"a\geqb"),
        (r"\let\tr\relax\DeclareMathOperator*{\tr}{Tr}", r"\tr A", r"\operatorname*{Tr}A"),
        (r"\DeclarePairedDelimiter\a{|}{|}", r"\a x\a*{y}\a[\big]z", r"\left|x\right|\left|y\right|\left|z\right|"),
        (r"\DeclarePairedDelimiterX\i[2]<>{#1\delimsize|#2}", r"\i*ab", r"\left<a|b\right>"),
        (r"\DeclarePairedDelimiterXPP\e[1]{E}[]{_2}{#1}", r"\e a", r"E\left[a\right]_2"),
        (r"\DeclarePairedDelimiter\a||\let\o\a\def\a{\@ifstar{\o}{\o*}}", r"\a{x}", r"\left|x\right|"),
        (r"\NewDocumentCommand\n{s o m}{\IfBooleanT{#1}{-}#3\IfValueTF{#2}{_#2}{!}}", r"\n*[2]x\n y", "-x_2y!"),
        (r"\NewDocumentCommand\f{O{1} d()}{f_#1\IfNoValueF{#2}{[#2]}}", r"\f(g(x))+\f[2]", "f_1[g(x)]+f_2"),
        (r"\newcommand\R{\ensuremath{r}\xspace}", r"\R\text{\R}", r"r\text{$r$}"),
        (r"\def\m{\relax\ifmmode a\else b\fi}", r"\m\text{\m$\m$}\m", r"a\text{b$a$}a"),
        (r"\makeatletter\def\my@x{u}\def\x{\my@x}\makeatother", r"\x", "u"),
        (r"\newif\iflong\longtrue\iflong\def\a{1}\else\def\a{2}\fi", r"\a\iflong x\else y\fi", "1x"),
        (r"\def\s{a+b}", r"\frac\s\s\hat\s\sqrt[3]\s\frac1\s", r"\frac{a+b}{a+b}\hat{a+b}\sqrt[3]{a+b}\frac1{a+b}"),
        (r"\def\a{1}\providecommand\a{2}\providecommand\abs{3}\providecommand\vec{4}", r"\a\abs\vec x", r"13\vecx"),
        (r"\def\a{1}{\def\a{2}}\begin{proof}\def\a{3}\end{proof}", r"\a", "1"),
        (r"\def\a{1}\section{A} {\def\a{2}}", r"\a", "1"),
        (r"{\gdef\a{1}\global\let\b\a\def\c{2}}", r"\a\b\c", r"11\c"),
        (r"\newenvironment{m}[1]{#1\begin{array}}{\end{array}}", r"\begin{m}2x\end{m}", r"2\begin{array}x\end{array}"),
        (r"\documentclass{x}\AtBeginDocument{\def\a{1}}\def\a{2}\begin{document}", r"\a", "1"),
    ],
)
def test_macros_expand_as_in_tex(definitions, use, expected):
    assert shown(rf"{definitions} \[{use}\]") == [expected]


@pytest.mark.parametrize(
    "definition",
    [
        r"\renewcommand\vec[1]{\ifx#1a b\else c\fi}",
        r"\def\vec#1{\csname v#1\endcsname}",
        r"\expandafter\def\csname vec\endcsname#1{#1^2}",
        r"\expandafter\newcommand\csname vec\endcsname[1]{#1^2}",
        r"\expandafter\let\expandafter\vec\csname other\endcsname",
        r"\def\make#1{\expandafter\def\csname #1\endcsname{2}}\make{vec}",
        r"\ifx\a\undefined\def\vec{1}\else\def\vec{2}\fi",
        r"\newif\ifa\ifdefined\b\atrue\fi\ifa\def\vec{1}\fi",
        r"\ifthenelse{\a}{}{\renewcommand\vec{1}}",
        r"\@ifpackageloaded{bm}{\gdef\vec{1}}{}",
        r"\def\a{1}\edef\vec{\a}\def\a{2}",
        r"\RenewDocumentCommand\vec{e{^_}}{#1}",
        r"\newcommand\vec{1}\newcommand\vec{2}",
        r"\csdef{vec}{1}",
    ],
)
def test_a_definition_that_is_not_followed_hides_the_standard_meaning(definition):
    first, second = paper_of(rf"{definition}\def\z{{y}} \[\vec x\] \[\hat\z\]").displays
    assert written(first.tokens) == "?x"
    assert any(atom.kind == "unknown" for atom in atoms_in(row_of(first.tokens)))
    assert written(second.tokens) == r"\hat{y}"


@pytest.mark.parametrize("name", sorted(set(ENVIRONMENTS) - {"empheq"}))
@pytest.mark.parametrize("star", ["", "*"])
def test_each_environment_is_a_display(name, star):
    arguments = "{2}" * ("m" in ENVIRONMENTS[name])
    text = rf"\begin{{subequations}}\begin {{{name}{star}}}{arguments} a=b \end{{{name}{star}}}\end{{subequations}}"
    assert shown(text) == ["a=b"]


@pytest.mark.parametrize(
    "text",
    [
        r"\def\be{\begin{equation}}\def\ee{\end{equation}}\be a=b \ee",
        r"\newcommand\eq[2][align]{\begin{#1}#2\end{#1}}\eq{a=b}",
        r"\def\ba#1\ea{\begin{align}#1\end{align}}\ba a=b\ea",
        r"\newenvironment{e}{\equation}{\endequation}\begin{e}a=b\end{e}",
        r"\newenvironment{e}{\[}{\]\global\@ignoretrue}\begin{e}a=b\end{e}",
        r"\NewEnviron{e}{\[\BODY\]}\begin{e}a=b\end{e}",
        r"\renewenvironment{equation}{\@start}{\stop}\begin{equation}a=b\end{equation}",
        r"$x$$y$ costs \$5 $$a=b$$",
        "\\url{a%b$} \\[a=% c\n b\\]",
    ],
)
def test_other_ways_to_open_a_display(text):
    assert shown(text) == ["a=b"]


@pytest.mark.parametrize(
    "hidden",
    [
        "% @",
        "\\begin{verbatim}\n{ % @\n\\end{verbatim}",
        r"\begin{lstlisting}[a] @ \end{lstlisting}",
        r"\verb|@{|",
        r"\begin{comment}@\end{comment}",
        r"\excludecomment{draft}\begin{draft}@\end{draft}",
        r"\iffalse \ifx ab \else \fi \iff { @ \fi",
        r"\if0 @ \fi",
        r"\newcommand\unused{@}",
        r"\newcommand\hide[1]{}\hide{@}",
    ],
)
def test_what_is_not_typeset_is_not_read(hidden):
    text = hidden.replace("@", r"\[x=y\]") + "\n" + r"\[a=b\] $c=d$ \(e=f\) \end{document} \[g=h\] {"
    assert shown(text) == ["a=b"]


@pytest.mark.parametrize("name", ["paper.tex", "paper.md"])
def test_inline_formulas_are_kept_apart(name):
    paper = paper_of("\\def\\R{r}\nLet $x\\in\\R$$y$, \\(z\\) and $ more\n\n\\[a=b\\] $w$", name)
    assert [written(formula.tokens) for formula in paper.inline] == [r"x\inr", "y", "z", "w"]
    assert len(paper.displays) == 1


def test_align_may_be_a_row_of_gather():
    text = r"\begin{gather}a\\ \begin{align*}b\end{align*}\end{gather}"
    assert shown(text) == [r"a\\\begin{aligned}b\end{aligned}"]


def test_a_style_does_not_take_away_the_ends_of_rows():
    style = r"\def\maketitle{\def\\{ }\let\label\@gobble\@title}\maketitle\let\mathcal\relax"
    assert shown(style + r"\[a\\\mathcal{b}\label{c}\]") == [r"a\\\mathcal{b}\label{c}"]


def test_a_display_lost_in_a_macro_is_noted():
    (note,) = paper_of("\\def\\e#1{\\ifx#1a\\[b=c\\]\\fi}\n\\e a").notes
    assert note.startswith(r"paper.tex:2: the definition of \e cannot be followed")


def test_a_body_has_the_line_of_its_use_and_an_argument_its_own():
    (display,) = paper_of("\\def\\f#1{a#1b}\n\\[\\f{%\nx}%\n=\\]").displays
    assert [(token.text, token.place.line) for token in display.tokens] == [("a", 2), ("x", 3), ("b", 2), ("=", 4)]


@pytest.mark.parametrize(
    "bad",
    [
        r"\[ a = \frac{b}{c \]",
        r"\[ a = b} \]",
        r"\[ a = \n{b \]",
        r"\[ a = \begin{pmatrix} b \]",
        r"\begin{align} a = b \end{gather}",
        r"\begin{proof} \[ a = b \end{proof}",
        r"\[ a = b",
        "$$ a = b\n\n",
        r"\[ a = \ifnum1<2 b \else c \fi \]",
    ],
)
def test_a_bad_display_is_unknown_and_stops_nothing(bad):
    paper = paper_of(f"\\def\\n#1{{#1}}\n{bad} \\[x=y\\]")
    first, second = (written(display.tokens) for display in paper.displays)
    assert re.fullmatch(r"\?=\?(<\?)?", first)
    assert second == "x=y"
    assert paper.notes[0].startswith("paper.tex:2: ")


@pytest.mark.parametrize(
    "bad",
    [r"\newcommand\a{{b}", r"\[ a = b", r"\textbf{a", r"\iffalse", r"\begin{verbatim}", r"\input{absent}"],
)
def test_what_makes_the_rest_unreadable_names_its_line(bad):
    with pytest.raises(InputError, match=r"^paper\.tex:2: "):
        paper_of(f"text\n{bad}\nmore\n\\end{{document}}")


@pytest.mark.parametrize("body", [r"\a{#1}", r"\a{#1#1}", r"x\a1\a1", r"{\a1}", r"\frac{\a1}2"])
def test_a_recursive_macro_is_refused_at_its_use(body, monkeypatch):
    monkeypatch.setattr(limits, "MACRO_TOKENS", 20_000)
    with pytest.raises(LimitError, match=r"^paper\.tex:2: .*recursive"):
        paper_of(f"\\def\\a#1{{{body}}}\n\\[\\a x\\]")


def test_many_small_uses_count_only_towards_the_whole(monkeypatch):
    text = r"\def\a{xy}" + r"\[\a\]" * 100
    monkeypatch.setattr(limits, "MACRO_TOKENS", 20)
    assert len(shown(text)) == 100
    monkeypatch.setattr(limits, "PAPER_TOKENS", 1_000)
    with pytest.raises(LimitError, match="a chapter at a time"):
        shown(text)


def test_a_spelling_has_the_macros_of_its_part():
    paper = paper_of("\\def\\v#1{a_#1}\\[\\v i\\]\nFrom  here\non \\def\\v#1{b_#1}\\[\\v i\\]")
    start = paper.first_line_with("From here on")
    assert start.line == 2
    assert paper.first_line_with("From there") is None
    assert [token.text for token in paper.expanded(r"\v{#1}")] == ["a", "_", "#1"]
    assert written(paper.expanded(r"\v#1", start)) == "b_#1"
    with pytest.raises(InputError, match="in the spelling"):
        paper.expanded(r"\v{x")


def saved(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder / next(iter(files))


def test_included_files_are_read_in_their_place(tmp_path):
    files = {
        "main.tex": "\\documentclass{book}\\usepackage{amsmath, my}\\begin{document}\n\\def\\d{parts}\n"
        "\\input \\d/a\n\\[2\\]\n\\subfile{parts/b}\n\\[4\\]",
        "my.sty": r"\RequirePackage{my}\def\one{1}\def\small{\@setfontsize\small}\small\endinput\def\one{0}",
        "parts/a.tex": r"\[\one\]",
        "parts/b.tex": r"\documentclass[../main]{subfiles}\def\one{0}\begin{document}\[3\one\]\end{document}\[0\]",
    }
    paper = read_paper(saved(tmp_path, files))
    assert [written(display.tokens) for display in paper.displays] == ["1", "2", "31", "4"]
    places = [display.place for display in paper.displays]
    assert places == sorted(places, key=lambda place: place.order)
    assert str(places[0]) == f"{tmp_path / 'parts/a.tex'}:1"
    assert list(paper.files) == [tmp_path / name for name in files]


@pytest.mark.parametrize("command", [r"\input{../other}", r"\include{link}", r"\usepackage{../other}", r"\input{@}"])
def test_nothing_outside_the_folder_is_read(command, tmp_path):
    text = "\n" + command.replace("@", str(tmp_path / "other.tex"))
    path = saved(tmp_path, {"paper/main.tex": text, "other.tex": "", "other.sty": ""})
    (tmp_path / "paper/link.tex").symlink_to(tmp_path / "other.tex")
    with pytest.raises(InputError, match=r"main\.tex:2: .* outside the paper's folder"):
        read_paper(path)


def test_a_cycle_of_files_names_its_line(tmp_path):
    with pytest.raises(InputError, match=r"b\.tex:2: a includes itself"):
        read_paper(saved(tmp_path, {"a.tex": r"\input{b}", "b.tex": "\n\\input{a}"}))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "latin-1"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends_change_nothing(encoding, ending, tmp_path):
    (tmp_path / "a.tex").write_bytes(f"Schölkopf % a remark{ending}\\[a=b\\]".encode(encoding))
    (display,) = read_paper(tmp_path / "a.tex").displays
    assert (written(display.tokens), display.place.line) == ("a=b", 2)


FRAGMENTS = [
    *"{{{}}}[]$#%*=&^@`>12ab \n\\\0é",
    *("\n\n", "$$", "```", "```math\n", "<!--", "-->", "    ", "#1", "{s o m}", "{d() t}", "[1]", "{e}", "{}"),
    *re.findall(
        r"\S+",
        r"""\a \a \b \b \def \def\a \def\b#1 \let \edef \global \newcommand \newcommand\a \newenvironment \NewEnviron
        \NewDocumentCommand \DeclarePairedDelimiterX \DeclareMathOperator \newif \ifa \iffalse \ifx \if \else \fi
        \expandafter \csname \endcsname \[ \] \( \) \begin \end \begin{e} \end{e} \begin{align} \end{align} \frac \sqrt
        \begin{alignat} \begin{empheq} \begin{verbatim} \end{verbatim} \verb \text \ensuremath \@ifstar \@ifnextchar
        \IfValueTF \input \usepackage \documentclass \begin{document} \end{document} \AtBeginDocument \endinput
        \begingroup \endgroup \mathchoice \csdef \subimport \string""",
    ),
]


@pytest.mark.parametrize("name", ["paper.tex", "paper.md"])
def test_any_text_gives_displays_or_one_of_our_errors(name, monkeypatch):
    monkeypatch.setattr(limits, "MACRO_TOKENS", 2_000)
    chance, displays = random.Random(0), 0
    for _ in range(2_500):
        text = "".join(chance.choices(FRAGMENTS, k=chance.randrange(30)))
        with suppress(InputError):
            paper = paper_of(chance.choice(["@", "$$@$$"]).replace("@", text), name)
            for display in paper.displays:
                assert all(token.text and 1 <= token.place.line <= text.count("\n") + 1 for token in display.tokens)
                displays += 1
            paper.expanded(text)
    assert displays > 300
