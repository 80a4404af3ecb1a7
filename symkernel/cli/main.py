"""The `symkernel` command. It imports a command's machinery only once that command is chosen."""

from __future__ import annotations

import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from symkernel.cli.options import parse_arguments
from symkernel.errors import SymkernelError, UndecidedError

BAD_INPUT, OTHER_VERDICT, FAULT = 2, 3, 4


def main(arguments: Sequence[str]) -> int:
    """The exit status: 0 all hold, 1 one is refuted, 2 bad input, 3 any other verdict, 4 an internal fault."""
    options = parse_arguments(arguments)
    try:
        status: int = import_module(f"symkernel.cli.{options.module}").run(options)
    except SymkernelError as error:
        print(f"symkernel: {str(error).rstrip('.')}{'' if str(error).endswith('?') else '.'}", file=sys.stderr)
        return OTHER_VERDICT if isinstance(error, UndecidedError) else BAD_INPUT
    except MemoryError:
        print(
            "symkernel: the problem is too large for this machine's memory. Use fewer points or symbols.",
            file=sys.stderr,
        )
        return BAD_INPUT
    except Exception as error:
        if options.debug:
            raise
        print(f"symkernel: internal fault: {error!r}. Please report it, with the output of --debug.", file=sys.stderr)
        return FAULT
    return status


def run() -> None:
    # Python's own handlers wait for a FLINT call to return, which may take minutes.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    sys.exit(main(sys.argv[1:]))
