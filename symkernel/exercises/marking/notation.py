"""Handwritten notation, such as 2x(x + 1) or [8 3; 3 3], as formulas that the exact parser reads."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import NamedTuple, NoReturn, TypeAlias

from symkernel import limits
from symkernel.errors import InputError, abridged
from symkernel.exercises.marking.spelling import AmbiguousError

Entries: TypeAlias = "str | list[Entries]"
# With the problem's own words, such as norm2, a student could hand the question back as its answer.
FUNCTIONS = {name: name for name in ("abs", "sqrt", "exp", "log", "sin", "cos", "tanh", "min", "max")}
FUNCTIONS |= {name: name for name in ("sinh", "cosh", "asin", "acos", "atan", "erf")}
FUNCTIONS |= {f"arc{name}": f"a{name}" for name in ("sin", "cos", "tan")}
FUNCTIONS |= {"ln": "log", "√": "sqrt"}
_CLOSING = {"(": ")", "[": "]", "{": "}"}
_DIGITS = r"(?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)"
_TRANSPOSE = r"\^ ?[Tt]\b|\^\( ?[Tt] ?\)|\.T\b|'|(?<=[])])T\b"
_ENDS = ("", ",", ";", ")", "]", "}")


class _Token(NamedTuple):
    kind: str
    text: str
    is_spaced: bool


class Notation:
    """One reading of a text. `names` are those of its variables and kernels, and `lists` says if a list is expected.

    Where custom prefers one meaning, as in √3/2 or 1/2 x, the `unusual` reading takes the other.
    """

    def __init__(self, text: str, names: Collection[str], *, lists: bool = False, unusual: bool = False) -> None:
        self._names, self._lists, self._unusual = names, lists, unusual
        text = re.sub(r"\|([^|]+)\|", r" abs(\1)", text) if text.count("|") == 2 and not lists else text
        text = text.replace(" x ", " * ") if unusual else text
        self._tokens = [*self._cut(_one_line(text)), *[_Token("end", "", False)] * 2]
        self._place = self._depth = 0
        self._spaces_separate = False
        self.is_loosely_split = False  # whether its writer may have counted the entries otherwise
        self.entries = self._group("")

    def _cut(self, text: str) -> list[_Token]:
        exponent = "E" if self._unusual else "[eE]"
        number = rf"{_DIGITS}(?:{exponent}[-+]?[0-9]+(?![0-9.]))?"
        transpose = _TRANSPOSE.replace("[Tt]", "T") if "t" in self._names else _TRANSPOSE
        pattern = rf"(?P<number>{number})|(?P<transpose>{transpose})|(?P<word>[^\W\d_]\w*)|(?P<sign>\S)"
        tokens = []
        for match in re.finditer(pattern, text):
            words = self._words(match[0]) if match.lastgroup == "word" else [match[0]]
            is_spaced = text[match.start() - 1 : match.start()].isspace()
            tokens += [_Token(match.lastgroup or "", word, is_spaced and not k) for k, word in enumerate(words)]
        return tokens

    def _words(self, run: str) -> list[str]:
        """The known words that a run of letters is made of, as xK or sqrt2 is."""
        known = {re.sub(r"_(?=\d)", "", name): name for name in (*FUNCTIONS, "pi", "e", *self._names)}
        cased = {own: name for text, name in known.items() for own in (text.capitalize(), text.upper(), text.lower())}
        spellings = cased | known
        choice = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
        joined = re.sub(r"_(?=\d)", "", run)
        words = re.findall(rf"{choice}|(?<=sqrt)[0-9]+$|(?<=ln)[0-9]+$", joined)
        if "".join(words) != joined:
            variables = sorted(set(self._names) - {"K", "kernel"})
            wanted = f"a formula in {', '.join(variables)}" if variables else "numbers only"
            raise InputError(f"{abridged(run)} has no place in this answer. Write {wanted}.")
        return [spellings.get(word, word) for word in words]

    @property
    def _next(self) -> _Token:
        return self._tokens[self._place]

    def _take(self, *texts: str) -> str:
        if (text := self._next.text) not in texts:
            return ""
        self._place += 1
        return text

    def _refuse(self) -> NoReturn:
        raise InputError(f"cannot read it at {self._next.text!r}." if self._next.text else "it ends too soon.")

    def _group(self, closing: str, *, is_call: bool = False) -> Entries:
        """Up to the closing bracket: a formula, a list, or rows between semicolons."""
        outer, rows = self._spaces_separate, list[Entries]()
        while not rows or (self._take(";") and self._next.text != closing):
            self._spaces_separate = self._lists and not is_call and not self._row_has_comma()
            start, row = self._place, [self._sum()]
            while self._take(",") or (self._spaces_separate and self._next.text not in _ENDS):
                row.append(self._sum())
            if self._spaces_separate:
                written = "".join(" " * own.is_spaced + own.text for own in self._tokens[start : self._place])
                self.is_loosely_split |= bool(re.search(r"\d \d+/|[-+/] |[^,;] [^-\d]", written.strip()))
            rows.append(row if len(row) > 1 else row[0])
        if self._next.text != closing:
            self._refuse()
        self._place += bool(closing)
        self._spaces_separate = outer
        return rows if len(rows) > 1 else rows[0]

    def _row_has_comma(self) -> bool:
        depth = 0
        for token in self._tokens[self._place :]:
            depth += (token.text in _CLOSING) - (token.text in _CLOSING.values())
            if depth < 0 or (depth == 0 and token.text in (",", ";")):
                return token.text == ","
        return False

    def _sum(self) -> Entries:
        total = self._product()
        while self._next.text in ("+", "-"):
            if self._spaces_separate and self._next.is_spaced and not self._tokens[self._place + 1].is_spaced:
                break
            total = _combined(total, self._take("+", "-"), self._product())
        return total

    def _product(self) -> Entries:
        value, sign = self._factor(), "*"
        while True:
            if written := self._take("*", "/"):
                value, sign = _combined(value, written, self._factor()), written
                continue
            before, token = self._tokens[self._place - 1], self._next
            if not self._starts_factor() or isinstance(value, list):
                return value
            start, is_apart = self._place, self._spaces_separate and token.is_spaced
            factor = self._factor() if token.text in _CLOSING or not is_apart else ""
            if isinstance(factor, str):
                if is_apart:
                    self._place = start
                    return value
                if token.kind == "number":
                    raise AmbiguousError(f"no sign stands before {abridged(token.text)}. Write +, * or ^ there.")
                if sign == "/" and not (token.is_spaced and before.kind == "number"):
                    raise AmbiguousError("it is not clear where the denominator ends. Write (1/2)x or 1/(2x).")
            is_below = sign == "/" and self._unusual and isinstance(factor, str)
            value, sign = _combined(value, "/" if is_below else "*", factor), "/" if is_below else "*"

    def _starts_factor(self) -> bool:
        return self._next.kind in ("number", "word") or self._next.text in (*_CLOSING, "√")

    def _factor(self) -> Entries:
        self._depth += 1
        limits.require(self._depth, limits.FORMULA_DEPTH // 3, "the depth of the answer")
        if sign := self._take("+", "-"):
            value = self._factor() if sign == "+" else _negated(self._factor())
        else:
            first, value = self._next, self._atom()
            if self._next.kind == "transpose" and isinstance(value, list):
                self._place += 1
                value = transposed(value)
            elif self._take("^"):
                exponent = self._exponent(first)
                value = f"exp({exponent})" if value == "exp(1)" else f"({_single(value)}^({exponent}))"
        self._depth -= 1
        return value

    def _exponent(self, base: _Token) -> str:
        start, exponent = self._place, _single(self._factor())
        own = [token for token in self._tokens[start : self._place] if token.text not in ("+", "-")]
        if self._tokens[start].text not in _CLOSING or own[-1].text not in _CLOSING.values():
            is_whole_power = base.kind != "number" and base.text != "e" and own[0].kind == "number"
            runs_on = self._starts_factor() and not self._next.is_spaced
            if runs_on and (not is_whole_power or self._next.text in ("x", base.text)):
                raise AmbiguousError("it is not clear where the exponent ends. Put it in brackets.")
            if self._next.text == "/" and (exponent == "1" or own[0].kind != "number"):
                raise AmbiguousError("it is not clear where the exponent ends. Put it in brackets.")
            if self._unusual and self._take("/"):
                return f"{exponent}/{_single(self._factor())}"
            if self._unusual and self._starts_factor() and not self._spaces_separate:
                return f"{exponent}*{_single(self._factor())}"
        return exponent

    def _atom(self) -> Entries:
        token = self._next
        if not self._starts_factor():
            self._refuse()
        self._place += 1
        if token.text in _CLOSING:
            inner = self._group(_CLOSING[token.text])
            return inner if isinstance(inner, list) else f"({inner})"
        if token.text in FUNCTIONS:
            return f"{FUNCTIONS[token.text]}({self._argument()})"
        if token.text in ("K", "kernel") and token.text in self._names:
            index = f"[{_single(self._group(']'))}]" if self._take("[") else ""
            if self._next.text != "(":
                raise InputError("a kernel needs its two points, as in K(x, 1).")
            return f"{token.text}{index}({self._argument()})"
        return "exp(1)" if token.text == "e" and "e" not in self._names else token.text

    def _argument(self) -> str:
        if self._take("("):
            inner = self._group(")", is_call=True)
            return inner if isinstance(inner, str) else as_formula(inner)[1:-1]
        if self._next.kind not in ("number", "word") or self._next.text in FUNCTIONS:
            self._refuse()
        argument = _single(self._atom())
        if self._next.text == "^" or (self._starts_factor() and not self._next.is_spaced):
            raise AmbiguousError("it is not clear where a root or a function ends. Use brackets, as in sqrt(2)x.")
        if self._unusual and self._take("/"):
            return f"{argument}/{_single(self._factor())}"
        if self._unusual and self._starts_factor() and not self._spaces_separate:
            return f"{argument}*{_single(self._factor())}"
        return argument


def _one_line(text: str) -> str:
    """A line break ends a row, unless a sign or a bracket beside it shows that the row goes on."""
    return re.sub(r"(?<=[-+*/,;(\[]) ?\n\s*|\n\s*(?=[])])", " ", re.sub(r"\s*\n\s*", "\n", text)).replace("\n", ";")


def _single(value: Entries) -> str:
    if isinstance(value, list):
        raise InputError("a list stands where a single value is needed.")
    return value


def _combined(left: Entries, sign: str, right: Entries) -> Entries:
    """Lists are added, and scaled, entry by entry."""
    if isinstance(left, list) and isinstance(right, list) and sign in "+-" and len(left) == len(right):
        return [_combined(one, sign, other) for one, other in zip(left, right)]
    if isinstance(left, list) and isinstance(right, str) and sign in "*/":
        return [_combined(_bracketed(item), sign, right) for item in left]
    if isinstance(left, str) and isinstance(right, list) and sign == "*":
        return [_combined(left, sign, _bracketed(item)) for item in right]
    return f"{_single(left)} {sign} {_single(_bracketed(right) if sign == '-' else right)}"


def _negated(value: Entries) -> Entries:
    return list(map(_negated, value)) if isinstance(value, list) else f"(-({value}))"


def _bracketed(value: Entries) -> Entries:
    return value if isinstance(value, list) else f"({value})"


def transposed(rows: list[Entries]) -> list[Entries]:
    """A plain list is a row or a column, as the question needs, and stays as it is."""
    if all(isinstance(row, list) and len(row) == len(rows[0]) for row in rows):
        return [list(column) for column in zip(*rows)]
    return rows


def as_formula(value: Entries) -> str:
    return value if isinstance(value, str) else f"[{', '.join(map(as_formula, value))}]"
