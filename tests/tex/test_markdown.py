"""Displays in Markdown and in notebooks."""

import json

import pytest

from symkernel.errors import InputError
from symkernel.tex.papers import paper_of


def shown(text, name="notes.md"):
    return ["".join(token.text.strip() for token in display.tokens) for display in paper_of(text, name).displays]


@pytest.mark.parametrize(
    "text",
    [
        "so $$a>b$$ and",
        "$$\na\n> b\n$$",
        "$$\n\n    a>b\n\n$$\n\nmore",
        "> $$\n> a\n> > b\n> $$",
        "- item\n\n    $$a>b$$",
        "1. item\n   ```math\n   a>b\n   ```",
        "````{prf:proof} Title\n:label: x\n```{note}\n$$a>b$$\n```\n```{code-cell}\n$$c$$\n```\n````",
        "```{math}\n:label: x\na>b\n```",
        "\\begin{align*}\na>b % why\n\\end{align*}",
        "$$\n\\begin{align}a>b\\end{align}\n$$",
        "$$\n\\begin{align}\n\na>b\n\\end{align}\n$$\nwhere",
        "\\[a>b\\]",
        "100% of $5 { or } \\$$ $$a>b$$",
        "$x$$y$\n$$a>b$$",
        "$ \\newcommand{\\x}{a} $\n\n$$\\x>b$$",
        "$$\\newcommand{\\x}{c}$$ $${\\newcommand{\\x}{a}}$$ $$\\x>b$$",
        "\\newcommand{\\x}{\n  a}\n\n$$\\x>b$$",
    ],
)
def test_displays(text):
    assert [display for display in shown(text) if display != "{}"] == ["a>b"]


@pytest.mark.parametrize(
    "hidden",
    ["`@`", "`` ` @ ``", "```tex\n@\n```", "~~~\n\n@\n~~~", "    @", "<!--\n\n@ -->", "<pre>@</pre>", "> ```\n> @"],
)
def test_code_and_comments_are_not_read(hidden):
    assert shown(hidden.replace("@", "$$x=y$$") + "\n\n$$a=b$$", "notes.Rmd") == ["a=b"]


def test_an_environment_inside_a_formula_is_part_of_it():
    assert shown(r"$$2\begin{align}a\end{align}=b$$") == [r"2\begin{aligned}a\end{aligned}=b"]


@pytest.mark.parametrize("bad", ["$$ a = {b $$", "$$\na = b", r"$$ a = b \iffalse $$", r"$$ a = b \def\x{ $$"])
def test_a_bad_display_stops_nothing(bad):
    first, second = shown(f"{bad}\n\nprose\n\n$$\nx=y\n$$\n")
    assert first.startswith(r"\unreadable")
    assert second == "x=y"


def test_a_notebook_gives_the_lines_of_its_file():
    cells = [
        {"cell_type": "markdown", "source": "$\\def\\x{a}$ and a lone $$"},
        {"cell_type": "code", "source": ["$$c=d$$"]},
        {"cell_type": "markdown", "source": ["$$\n", "\\x\n", "=", "b\n", "$$"]},
    ]
    text = json.dumps({"cells": cells}, indent=1)
    assert shown(text, "a.ipynb") == shown(json.dumps({"cells": cells}), "a.ipynb") == ["a=b"]
    (sign,) = (token for token in paper_of(text, "a.ipynb").displays[0].tokens if token.text == "=")
    assert text.split("\n")[sign.place.line - 1].strip() == '"=",'


@pytest.mark.parametrize(
    "text", ["", "[]", '{"cells": [1]}', '{"cells": [{"cell_type": "markdown", "source": 1}]}', "[" * 5_000]
)
def test_a_broken_notebook_is_refused(text):
    with pytest.raises(InputError, match=r"^a\.ipynb:1: "):
        paper_of(text, "a.ipynb")
