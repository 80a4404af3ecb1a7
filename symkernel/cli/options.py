"""The commands and their options."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from typing import Any

from symkernel import __version__
from symkernel.cli.exercise_options import add_exercise_options
from symkernel.cli.plot_options import add_plot_options

_EXIT = "Exit status: 0 all hold, 1 one is refuted, 2 bad input, 3 any other verdict, 4 an internal fault."
# Each key of a problem file: its options, how its values are gathered, and its help.
ONE, MANY, LIST, PAIRS = "one", "many", "list", "pairs"
KEY_OPTIONS = {
    "kernel": (ONE, "FORMULA", "the kernel, such as '(1 + x*y)^2' or 'exp(-dist2(x, y))'"),
    "features": (LIST, "FORMULA", "the kernel by its features, such as 1 x x^2"),
    "gram": (ONE, "MATRIX", "the kernel by its Gram matrix, such as '[[2, 1], [1, 2]]'"),
    "domain": (MANY, "CONDITION", "where the kernel lives, such as 'x >= 0'"),
    "input_dim": (ONE, "N", "the number of inputs, where no points say it"),
    "points": (LIST, "POINT", "such as 0 1/2 2, or '[[0, 1], [2, 3]]'"),
    "outcomes": (LIST, "NUMBER", "one for each point"),
    "data": (ONE, "TABLE", "a CSV file with the points and the outcomes"),
    "inputs": (LIST, "COLUMN", "the table's input columns (default: all but the outcome)"),
    "outcome": (ONE, "COLUMN", "the table's outcome column (default: the last)"),
    "header": (ONE, "true|false|LINE", "whether the table has a header, or the number of its line"),
    "separator": (ONE, "CHARACTER", "what separates the table's cells, such as ';', tab or space"),
    "decimal": (ONE, "MARK", "the table's decimal mark, where its numbers leave that open"),
    "ridge": (
        ONE,
        "RIDGE",
        "a number, a formula such as 'T*lam', or a list with one for each point (default: a)",
    ),
    "kernels": (LIST, "FORMULA", "the members of an ensemble"),
    "target": (ONE, "FORMULA", "the function that an ensemble learns"),
    "weights": (LIST, "NUMBER", "the members' weights, which sum to 1, or 'any'"),
    "metric": (ONE, "FORMULA", "the kernel that measures errors (default: the members' sum)"),
    "claims": (MANY, "CLAIM", "a statement, or the name of a theorem; may be repeated"),
    "show": (MANY, "EXPRESSION", "a value to print; may be repeated"),
    "assume": (MANY, "CONDITION", "a hypothesis, such as 'c > 0'; may be repeated"),
    "drop": (MANY, "HYPOTHESIS", "a hypothesis of the claims to do without, by its name or text"),
    "let": (
        PAIRS,
        "NAME=EXPRESSION",
        "a macro, such as 'r=loss - objective', 'gain(S)=…', or 'h[1]=0' with 'h[t + 1]=…'",
    ),
    "values": (PAIRS, "NAME=VALUE", "fixes a symbol, a given or a size"),
    "given": (PAIRS, "NAME=SORT", "the claims are about every such 'point', 'function', 'pd(m)', …"),
    "size": (ONE, "N", "prove: only for T, n and the other open sizes up to N"),
}
_SHORT_OPTIONS = ("-h", "-o")


def _add_problem(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE.toml", help="a problem file; options override its keys")
    group = parser.add_argument_group("the keys of a problem file")
    for key, (style, metavar, text) in KEY_OPTIONS.items():
        flags = ["--claim", "--claims"] if key == "claims" else ["--" + key.replace("_", "-")]
        gather: dict[str, Any] = {ONE: {}, MANY: {"action": "append"}}.get(style, {"action": "extend", "nargs": "+"})
        group.add_argument(*flags, dest=key, metavar=metavar, help=text, **gather)


def _add_verdict_options(parser: argparse.ArgumentParser, seconds: float | None) -> None:
    _add_problem(parser)
    limit = f"default: {seconds:g}" if seconds else "default: none"
    parser.add_argument("--seconds", type=float, default=seconds, help=f"the time allowed for each claim ({limit})")
    parser.add_argument("--digits", type=int, default=15, help="significant digits of decimals (default: 15)")
    parser.add_argument("--json", action="store_true", help="print one JSON object, with all numbers as strings")
    parser.add_argument("--full", action="store_true", help="print long values whole")
    parser.add_argument("--witness", metavar="NEW.toml", help="save the first counterexample as a problem file")


def _add_proofreading(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exit status: 1 if a step is refuted, else 3 if one is undecided or none was read, else 0."
    parser.add_argument("paper", metavar="PAPER", help="a LaTeX file, a Markdown file or a notebook")
    parser.add_argument("problem", nargs="?", metavar="PROBLEM.toml", help="declares the paper's letters")
    parser.add_argument("--init", action="store_true", help="write a draft of the problem file, which must be new")
    parser.add_argument("-o", "--output", metavar="REPORT", help="a .pdf, .md or .tex file with proofs and witnesses")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--seconds", type=float, default=5, help="the time allowed for each step (default: 5)")
    parser.add_argument("--seed", type=int, default=0, help="fixes the random instances (default: 0)")


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="symkernel", description="Exact verification for kernel methods.", epilog=_EXIT
    )
    parser.add_argument("--version", action="version", version=f"symkernel {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, module: str, text: str) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=text, description=text[0].upper() + text[1:] + ".", allow_abbrev=False)
        sub.add_argument("--debug", action="store_true", help="show the traceback of an internal fault")
        sub.set_defaults(module=module)
        return sub

    command("demo", "demo", "verify the ensemble theorem's example and the ridge identity")
    check = command("check", "verdicts", "check claims on your data, for every value of its symbols")
    _add_verdict_options(check, None)
    check.add_argument("--no-proofs", dest="proofs", action="store_false", help="only compute; use no general proof")
    search = command("search", "verdicts", "look for a counterexample, varying whatever is left open")
    prove = command("prove", "verdicts", "prove claims for every kernel and every size, or find a counterexample")
    for verb in (search, prove):
        _add_verdict_options(verb, 5)
        verb.add_argument("--seed", type=int, default=0, help="fixes the random instances (default: 0)")
    prove.add_argument("--smt", metavar="NEW.smt2", help="save the steps that z3 checked, for any solver to check")
    prove.add_argument("--certificate", metavar="NEW.json", help="save the first proof, for verify to check again")
    verify = command("verify", "verify", "check a certificate: exit with 0 if it proves its statement, and 1 if not")
    verify.add_argument("file", metavar="FILE.json", help="a file that prove --certificate saved")
    verify.add_argument("--seconds", type=float, default=60, help="the time allowed (default: 60)")
    verify.add_argument("--json", action="store_true", help="print one JSON object")
    derive = command("derive", "derive", "write the workings of claims as LaTeX, Markdown or PDF")
    _add_problem(derive)
    derive.add_argument("-o", "--output", metavar="OUT", help="a .tex, .md or .pdf file (default: LaTeX on the screen)")
    derive.add_argument("--fragment", action="store_true", help="LaTeX for \\input, without a preamble")
    derive.add_argument("--width", type=float, metavar="POINTS", help="the width of the text (a fragment's: 340)")
    derive.add_argument("--font-size", type=int, metavar="PT", help="your document's: 10, 11 or 12")
    derive.add_argument("--amsthm", action="store_true", help="theorem and proof environments, in a fragment")
    derive.add_argument("--title", metavar="TEXT", help="the title of the document or the theorem, as plain text")
    derive.add_argument("--label", metavar="NAME", help="the theorem's \\label, such as thm:ridge; implies --amsthm")
    derive.add_argument("--notation", action="append", metavar="NAME=LATEX", help="your own symbol for a name")
    derive.add_argument("--seconds", type=float, help="the time for each claim (default: none, or 5 for a proof)")
    _add_proofreading(command("proofread", "proofread", "prove or refute each step of a paper's displays"))
    plot = command(
        "plot", "plot", "draw a problem: a fit, an ensemble, the sides of a claim, or the loss and its bounds"
    )
    _add_problem(plot)
    add_plot_options(plot)
    add_exercise_options(
        command("exercises", "exercises", "write exercise sheets with worked solutions, or mark answers")
    )
    mark = command("mark", "mark", "mark a class's answers to exercise sheets, from a spreadsheet")
    mark.add_argument("key", metavar="KEY.json", help="the key file that was written with the sheets")
    mark.add_argument("answers", metavar="ANSWERS.csv", help="a table with the columns student, variant, a, b, …")
    mark.add_argument("-o", "--output", metavar="MARKS.csv", help="where to write the marks (default: the screen)")
    mark.add_argument("--rounded", default="0", metavar="SHARE", help="what a rounded answer earns (default: 0)")
    mark.add_argument("--seconds", type=float, default=5, help="the time allowed for each answer (default: 5)")
    catalogue = command(
        "theorems", "theorems", "list the built-in theorems, show some, or check them on their examples"
    )
    catalogue.add_argument("names", nargs="*", metavar="NAME", help="a theorem, a false variant, or 'asymptotics'")
    catalogue.add_argument("--check", action="store_true", help="check each on its example, and print a table")
    catalogue.add_argument("--json", action="store_true", help="print one JSON object")
    return parser


def parse_arguments(arguments: Sequence[str]) -> argparse.Namespace:
    # A value such as -1/2 or -x*y must not pass for an option.
    spaced = [
        f" {word}" if word[:1] == "-" and word[:2] != "--" and word not in _SHORT_OPTIONS else word
        for word in arguments
    ]
    parser = build_parser()
    options, rest = parser.parse_known_args(spaced or ["--help"])
    # argparse gives up an optional argument once an option follows the one before it.
    if options.command == "proofread" and options.problem is None and rest and not rest[0].startswith("-"):
        options.problem = rest.pop(0)
    if rest:
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    for key, (style, _, _) in KEY_OPTIONS.items():
        words = getattr(options, key, None)
        if style in (LIST, PAIRS) and words and words[-1].lower().endswith(".toml") and options.file is None:
            options.file = words.pop()
    return options
