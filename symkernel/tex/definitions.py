r"""The commands with which a paper defines its own: `\newcommand`, `\def`, `\let` and their kin."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from pylatexenc.latex2text import get_default_latex_context_db

from symkernel.tex.arguments import Input
from symkernel.tex.conditionals import Conditionals
from symkernel.tex.lexer import ENVIRONMENTS, VERBATIM, commands, environment_of, spelt
from symkernel.tex.macros import Macro, Meaning, Parameter, Scopes, Standard, Unfollowed, macro_of
from symkernel.tex.signatures import BRACKETS, parameters_of_def, parameters_of_xparse
from symkernel.tex.tokens import Token

_XPARSE = ("New", "Renew", "Provide", "Declare")
# Styles redefine these, and the environments of displays, for their looks. What a display says stays the same.
_LAYOUT = commands(r"\ par label tag nonumber notag begin end input include usepackage")
_VERBATIM_OPENERS = {r"\verbatim", r"\comment", r"\VerbatimEnvironment", *(rf"\begin{{{name}}}" for name in VERBATIM)}


class Definitions:
    """Reads a definition from the stream into the scopes. `verbatim` has the environments whose text is no LaTeX."""

    def __init__(self, stream: Input, scopes: Scopes, conditionals: Conditionals) -> None:
        self.verbatim = set(VERBATIM)
        self._stream, self._scopes, self._conditionals = stream, scopes, conditionals
        self._globally = False

    def read(self, command: Token) -> None:
        self._globally = command.text in (r"\gdef", r"\xdef")
        DEFINERS[command.text](self, command)

    def give_up(self, name: str, cause: Token) -> None:
        if name not in _LAYOUT:
            self._scopes.define(name, _unfollowed(cause), globally=True)

    def _define(self, name: str, meaning: Meaning | None, command: Token) -> None:
        if not name.startswith("\\") or name in _LAYOUT or environment_of(name) in ENVIRONMENTS:
            return
        old, kind = self._scopes.meanings.get(name), command.text.lower()
        if kind.startswith(r"\provide") and (old is not None or name in _standard_names()):
            return
        if meaning != old and (self._conditionals.in_doubt or (self._globally and self._scopes.in_argument)):
            meaning = Unfollowed(f"definition at {command.place} depends on a condition")
        elif kind == r"\newcommand" and isinstance(old, Macro) and old != meaning and not self._scopes.all_global:
            # LaTeX would complain and keep the first, though the author may well mean the second.
            meaning = Unfollowed(f"second \\newcommand is at {command.place}")
        self._scopes.define(name, meaning, globally=self._globally)

    def _texts(self, command: Token) -> list[str]:
        return [token.text for token in self._stream.argument(command)]

    def _name(self, command: Token) -> str:
        self._stream.accept("*")
        return spelt(self._stream.argument(command))

    def _parameters(self, command: Token) -> list[Parameter] | None:
        """Those of `[2][default]`, or of xparse's `{s o m}`."""
        if "Document" in command.text:
            return parameters_of_xparse(self._stream.argument(command), command)
        count = spelt(self._stream.optional(command) or []) or "0"
        default = self._stream.optional(command)
        if count not in tuple("0123456789"):
            return None
        parameters = [Parameter()] * int(count)
        if parameters and default is not None:
            parameters[0] = Parameter("optional", BRACKETS, tuple(token.text for token in default))
        return parameters

    def _command(self, command: Token) -> None:
        name, parameters, body = self._name(command), self._parameters(command), self._texts(command)
        self._define(name, _unfollowed(command) if parameters is None else macro_of(parameters, body), command)

    def _environment(self, command: Token) -> None:
        name, parameters, before = self._name(command), self._parameters(command), self._texts(command)
        begin, end = rf"\begin{{{name}}}", rf"\end{{{name}}}"
        if command.text.endswith("Environ") and parameters is not None:
            parameters.append(Parameter("delimited", (end,)))
            before = [part for text in before for part in (f"#{len(parameters)}" if text == r"\BODY" else [text])]
            self._define(begin, macro_of(parameters, [r"\begingroup", *before, r"\endgroup"]), command)
            return
        after = [] if command.text.endswith("Environ") else self._texts(command)
        if not _VERBATIM_OPENERS.isdisjoint(before):
            self.verbatim.add(name)
        for text, meaning in (
            (begin, macro_of(parameters or [], [r"\begingroup", *before])),
            (end, macro_of([], [*after, r"\endgroup"])),
        ):
            self._define(text, _unfollowed(command) if parameters is None else meaning, command)

    def _def(self, command: Token) -> None:
        name = self._stream.single(command).text
        pattern = [token.text for token in self._stream.until(("{",), command)]
        self._stream.put_back([Token("{", command.place)])
        body = self._texts(command)
        parameters = parameters_of_def(pattern)
        # These two expand their body at once, which is the same only if the paper defines nothing in it.
        early = command.text in (r"\edef", r"\xdef") and (name in body or bool(self._scopes.meanings.keys() & body))
        self._define(name, _unfollowed(command) if parameters is None or early else macro_of(parameters, body), command)

    def _let(self, command: Token) -> None:
        if command.text == r"\let":
            name = self._stream.single(command).text
            self._stream.accept("=")
            other = self._stream.single(command).text
        else:
            name, other = self._name(command), self._name(command)
        meaning: Meaning | None = self._scopes.meanings.get(other, Standard(other))
        # A name is cleared so that something else can define it, which may be a package that we do not see.
        if other in (r"\undefined", r"\@undefined", r"\relax") or meaning == Standard(name):
            meaning = None
        self._define(name, _unfollowed(command) if other in (r"\csname", "") else meaning, command)

    def _operator(self, command: Token) -> None:
        star = ["*"] * self._stream.accept("*")
        name = self._name(command)
        self._define(name, macro_of([], [r"\operatorname", *star, "{", *self._texts(command), "}"]), command)

    def _paired_delimiter(self, command: Token) -> None:
        """The star and the size are the first two arguments, and change only the look."""
        name, extended, framed = self._name(command), "X" in command.text, command.text.endswith("PP")
        parameters = self._parameters(command) if extended else [Parameter()]
        before = self._texts(command) if framed else []
        left, right = self._texts(command) or ["."], self._texts(command) or ["."]
        after = self._texts(command) if framed else []
        inside = self._texts(command) if extended else ["#", "1"]
        plain = macro_of(parameters or [], [*before, r"\left", *left, *inside, r"\right", *right, *after])
        body = tuple(part + 2 if isinstance(part, int) else part for part in plain.body if part != r"\delimsize")
        macro = Macro((Parameter("flag", ("*",)), Parameter("optional", BRACKETS), *plain.parameters), body)
        self._define(name, _unfollowed(command) if parameters is None else macro, command)

    def _switch(self, command: Token) -> None:
        name = self._name(command)
        self._scopes.define(name, Standard(r"\iffalse"))
        for value in ("true", "false"):
            self._scopes.define(f"\\{name[3:]}{value}", Macro((), (r"\let", name, rf"\if{value}")))

    def _global(self, command: Token) -> None:
        while self._stream.accept(r"\long") or self._stream.accept(r"\protected"):
            pass
        if self._stream.peek() in (r"\def", r"\edef", r"\let"):
            self._globally = True
            definer = self._stream.single(command)
            DEFINERS[definer.text](self, definer)

    def _verbatim(self, command: Token) -> None:
        self._stream.optional(command)
        self.verbatim.add(self._name(command))

    def _not_verbatim(self, command: Token) -> None:
        self.verbatim.discard(self._name(command))

    def _patch(self, command: Token) -> None:
        name = self._name(command)
        self._define(name if name.startswith("\\") else f"\\{name}", _unfollowed(command), command)


_READERS: dict[Callable[[Definitions, Token], None], str] = {
    Definitions._command: "newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd renewrobustcmd "
    + " ".join(f"{verb}DocumentCommand {verb}ExpandableDocumentCommand" for verb in _XPARSE),
    Definitions._environment: "newenvironment renewenvironment NewEnviron RenewEnviron "
    + " ".join(f"{verb}DocumentEnvironment" for verb in _XPARSE),
    Definitions._def: "def gdef edef xdef",
    Definitions._let: "let LetLtxMacro NewCommandCopy RenewCommandCopy DeclareCommandCopy",
    Definitions._operator: "DeclareMathOperator",
    Definitions._paired_delimiter: "DeclarePairedDelimiter DeclarePairedDelimiterX DeclarePairedDelimiterXPP",
    Definitions._switch: "newif",
    Definitions._global: "global",
    Definitions._verbatim: "lstnewenvironment DefineVerbatimEnvironment newtcblisting excludecomment",
    Definitions._not_verbatim: "includecomment",
    Definitions._patch: "patchcmd apptocmd pretocmd appto preto gappto g@addto@macro csdef csgdef csedef cslet letcs "
    "csletcs @namedef chardef mathchardef futurelet newcommandx renewcommandx protected@edef protected@xdef",
}
DEFINERS = {name: reader for reader, names in _READERS.items() for name in commands(names)}


def names_defined(texts: Sequence[str]) -> Iterator[str]:
    """The commands that running these tokens might define."""
    for at, text in enumerate(texts):
        if text in DEFINERS:
            ahead = [part for part in texts[at + 1 : at + 60] if part not in ("{", "*", " ", r"\expandafter")]
            if ahead[:1] == [r"\csname"] and r"\endcsname" in ahead:
                yield "\\" + "".join(ahead[1 : ahead.index(r"\endcsname")])
            elif ahead and ahead[0].startswith("\\") and ahead[0] not in (*DEFINERS, r"\csname"):
                yield ahead[0]
            elif "}" in ahead and DEFINERS[text] is Definitions._patch:
                yield "\\" + "".join(ahead[: ahead.index("}")])


def _unfollowed(command: Token) -> Unfollowed:
    return Unfollowed(f"definition at {command.place} cannot be followed")


@cache
def _standard_names() -> frozenset[str]:
    return frozenset(f"\\{spec.macroname}" for spec in get_default_latex_context_db().iter_macro_specs())
