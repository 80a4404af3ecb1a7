"""Reads LaTeX as a mathematician would, into the claim language with every bracket written.

It shares no code with the printer. What a person could take in two ways, such as a/b c, raises `AmbiguousError`.
"""

import re
from typing import NamedTuple

TOKEN = re.compile(r"\\(?:begin|end)\{pmatrix\}|\\\\(?:\[3pt\])?|\\[a-zA-Z]+|\\.|\d+|\S")
INVISIBLE = {r"\left", r"\right", r"\bigl", r"\bigr", r"\Bigl", r"\Bigr", r"\,", r"\quad", r"\qquad", r"\displaystyle"}
RELATIONS = {"=": "==", "<": "<", ">": ">", r"\le": "<=", r"\ge": ">=", r"\ne": "!="}
FUNCTIONS = {r"\ln": "log", r"\exp": "exp", r"\det": "det", r"\min": "min", r"\max": "max"}
NAMES = {
    "J_e": "Je",
    "J_m": "Jm",
    "J_T": "objective",
    "L_T": "loss",
    "K_e": "K",
    "f_RR": "fit",
    "fhat_e": "fe",
    "alpha": "alpha[:]",
}
MATRICES = {"G", "I", "Y", "Phi", "Sigma", "alpha[:]"}
APPLIED = re.compile(r"K|f|fe|fit|k|fhat\[.*\]|kernel\[.*\]")
ENDS = {None, "+", "-", ")", "]", "}", ",", "&", r"\\", r"\end{pmatrix}", r"\rvert", r"\rVert", r"\rangle", *RELATIONS}


class AmbiguousError(Exception):
    pass


class Term(NamedTuple):
    text: str
    is_matrix: bool = False


class Reader:
    def __init__(self, tex):
        for side, letter in (("left", "l"), ("bigl", "l"), ("Bigl", "l"), ("Bigr", "r"), ("right", "r"), ("bigr", "r")):
            tex = tex.replace(rf"\{side}|", rf"\{letter}vert ").replace(rf"\{side}\|", rf"\{letter}Vert ")
        tokens = TOKEN.findall(tex.replace("{}", " "))
        self.tokens = [token.removesuffix("[3pt]") for token in tokens if token not in INVISIBLE]

    @property
    def next(self):
        return self.tokens[0] if self.tokens else None

    def take(self, *expected):
        token = self.tokens.pop(0)
        assert not expected or token in expected, f"{expected} was expected at {token} {' '.join(self.tokens[:9])}"
        return token

    def skip(self, token):
        return self.next == token and self.take()

    def relation(self):
        text = self.sum().text
        while self.next in RELATIONS:
            text += f" {RELATIONS[self.take()]} {self.sum().text}"
        return text

    def several(self, read, separator=","):
        found = [read()]
        while self.skip(separator) and self.tokens:
            found.append(read())
        return found

    def sum(self):
        sign = self.skip("-") or ""
        first = self.term()
        text = sign + first.text
        while self.next in ("+", "-"):
            text += f" {self.take()} {self.term().text}"
        return Term(f"({text})", first.is_matrix)

    def term(self):
        above = self.product()
        if not self.skip("/"):
            return above
        below = self.factor()
        if self.next not in ENDS:
            raise AmbiguousError("more follows the divisor of a slash")
        return Term(f"({above.text} / {below.text})", above.is_matrix)

    def product(self):
        was_numeral = self.next.isdigit()
        found = self.factor()
        while self.next not in ENDS and self.next != "/":
            if not self.skip(r"\cdot") and (self.next.isdigit() or (was_numeral and self.next == r"\frac")):
                raise AmbiguousError("a numeral follows a factor, or this is a mixed number")
            was_numeral = self.next.isdigit()
            factor = self.factor()
            sign = "@" if found.is_matrix and factor.is_matrix else "*"
            found = Term(f"({found.text} {sign} {factor.text})", found.is_matrix or factor.is_matrix)
        return found

    def factor(self):
        is_fraction = self.next == r"\frac"
        base = self.atom()
        if not self.skip("^"):
            return base
        for script, form in ((r"\top", "{}.T"), ("+", "pinv({})")):
            if self.tokens[:3] == ["{", script, "}"]:
                del self.tokens[:3]
                return Term(form.format(base.text), True)
        exponent = self.group().text
        if self.next == "^":
            raise AmbiguousError("a double superscript")
        if is_fraction:
            raise AmbiguousError("a power of a built-up fraction without brackets")
        if base.is_matrix and exponent == "(-1)":
            return Term(f"inv({base.text})", True)
        return Term(f"({base.text}^{exponent})", base.is_matrix)

    def group(self):
        return self.closed("}") if self.skip("{") else Term(self.take())

    def closed(self, closing):
        inner = self.sum()
        self.take(closing)
        return inner

    def words(self):
        """A script or an argument, as it is spelt."""
        if not self.skip("{"):
            return self.take()
        text = ""
        while not self.skip("}"):
            text += self.words() if self.next == "{" else self.take()
        return text.replace(r"\mathrm", "")

    def arguments(self, closing=")"):
        found = self.several(self.sum)
        self.take(closing)
        return ", ".join(term.text for term in found)

    def atom(self):
        token = self.take()
        if token.isdigit():
            return Term(token)
        if token in ("(", "{"):
            return self.closed(")" if token == "(" else "}")
        if token == "[":
            return Term(f"[{self.arguments(']')}]")
        if token == r"\frac":
            above, below = self.group(), self.group()
            return Term(f"({above.text} / {below.text})", above.is_matrix)
        if token == r"\sqrt":
            return Term(f"sqrt{self.group().text}")
        if token == r"\lvert":
            return Term("abs" + self.closed(r"\rvert").text)
        if token in (r"\lVert", r"\langle"):
            return self.inner_product(token)
        if token in (r"\sum", r"\prod") or (token in (r"\min", r"\max") and self.next == "_"):
            return self.big_operator(token[1:])
        if token in FUNCTIONS:
            return Term(f"{FUNCTIONS[token]}({self.arguments() if self.skip('(') else self.factor().text})")
        if token == r"\begin{pmatrix}":
            rows = self.several(lambda: [cell.text for cell in self.several(self.sum, "&")], r"\\")
            self.take(r"\end{pmatrix}")
            return Term(str(rows).replace("'", ""), True)
        if token == r"\mathrm":
            assert (self.words(), self.take()) == ("e", "^")
            return Term(f"exp({self.group().text})")
        if token == r"\operatorname":
            label = self.words()
            self.take("(")
            return Term(f"{label}({self.arguments()})")
        return self.symbol(self.words() + "hat" if token == r"\hat" else token.lstrip("\\"))

    def symbol(self, label):
        assert label.isalpha(), f"{label} is not a symbol"
        if self.skip("_"):
            script = self.words()
            if label == "G":
                return Term(f"gram(kernel[{script.removeprefix('K_')}])", True)
            label = NAMES.get(f"{label}_{script}") or f"{'kernel' if label == 'K' else label}[{script}]"
        if label == "x" and self.tokens[:3] == ["^", "{", "("] and self.tokens[4:6] == [")", "}"]:
            self.take("^")
            label += self.words().strip("()")
        label = NAMES.get(label, label)
        if APPLIED.fullmatch(label) and self.skip("("):
            return Term(f"{label}({self.arguments()})", label == "k")
        return Term(label, label in MATRICES)

    def inner_product(self, opening):
        arguments = self.arguments(r"\rVert" if opening == r"\lVert" else r"\rangle")
        self.take("_")
        assert self.words() in (r"\mathcalH_K", r"\mathcalH_K_e")
        if opening == r"\langle":
            return Term(f"inner({arguments})")
        assert (self.take(), self.words()) == ("^", "2")
        return Term(f"norm2({arguments})")

    def big_operator(self, label):
        """It reaches over the product that follows, and stops at a sign."""
        self.take("_")
        limits = self.words()
        if bounds := re.fullmatch(r"1\\le(\w)\\le(\w)", limits):
            variables, count = bounds.groups()
        else:
            self.take("^")
            variables, count = limits.removesuffix("=1"), self.words()
        body = self.product()
        if self.next == "/":
            raise AmbiguousError("a slash follows a big operator")
        source = {"T": "steps", "n": "members"}[count]
        return Term(f"{label}({body.text}{''.join(f' for {v} in {source}' for v in variables.split(','))})")


def read(tex):
    """The formulas in it, which commas separate."""
    reader = Reader(tex)
    found = reader.several(reader.relation)
    assert not reader.tokens, f"{' '.join(reader.tokens)} is left over"
    return found


def displayed(tex):
    """The LaTeX of each run of lines that belong together, in all the displays."""
    for body in re.findall(r"\\begin\{align\*\}\n(.*?)\n\\end\{align\*\}", tex, re.DOTALL):
        runs = []
        for line in body.split(" \\\\\n"):
            left, _, right = re.sub(r"\\tag\*.*", "", line).rstrip().partition("&")
            goes_on = not left.strip() and right.split()[0] in (r"\quad", r"\qquad", r"\approx", *RELATIONS)
            runs.append(f"{runs.pop() if goes_on else left} {right}")
        yield from (run.rstrip(",.") for run in runs)


def tabulated(tex):
    """Each cell of each table, as an equation."""
    for body in re.findall(r"\\begin\{array\}\{c+\}\n(.*?)\\end\{array\}", tex, re.DOTALL):
        lines = re.sub(r"\\rule\[.*?\]\{.*?\}\{.*?\}|\\hline", "", body).split(" \\\\\n")[:-1]
        (index, *titles), *rows = ([read(cell)[0] for cell in line.split("&")] for line in lines)
        for step, *cells in rows:
            for title, cell in zip(titles, cells):
                yield f"all({title} == {cell} for {index.strip('()')} in [{step}])"
