"""The `symkernel` command. It imports a command's machinery only once that command is chosen."""

from __future__ import annotations

import signal
import sys
import traceback
from collections.abc import Sequence
from importlib import import_module

from symkernel.cli.options import parse_arguments
from symkernel.cli.streams import discard, prepare_streams
from symkernel.errors import SymkernelError, UndecidedError
from symkernel.typeset.escaping import printable

BAD_INPUT, OTHER_VERDICT, FAULT = 2, 3, 4


def main(arguments: Sequence[str]) -> int:
    """The exit status: 0 all hold, 1 one is refuted, 2 bad input, 3 any other verdict, 4 an internal fault."""
    options = parse_arguments(arguments)
    try:
        if getattr(options, "seconds", None) is not None:
            import_module("symkernel.workers.pool").warm_up()
        status: int = import_module(f"symkernel.cli.{options.module}").run(options)
        sys.stdout.flush()
    except SymkernelError as error:
        _complain(f"{str(error).rstrip('.')}{'' if str(error).endswith('?') else '.'}")
        return OTHER_VERDICT if isinstance(error, UndecidedError) else BAD_INPUT
    except MemoryError:
        _complain("the problem is too large for this machine's memory. Use fewer points or symbols.")
        return BAD_INPUT
    except OSError as error:
        discard("stdout")  # or Python would try the same output again as it exits
        _complain(f"the output could not be written, or a process could not be started: {error.strerror or error}.")
        return BAD_INPUT
    except Exception as error:
        if options.debug:
            raise
        _complain(f"internal fault: {error!r}. Please report it, with the output of --debug.")
        return FAULT
    return status


def _complain(message: str) -> None:
    # A message may quote a file, and nothing in a file may steer the terminal.
    shown = "\n".join(map(printable, message.split("\n")))
    try:
        print(f"symkernel: {shown}", file=sys.stderr, flush=True)
    except OSError:
        discard("stderr")  # the exit status must still get out


def run() -> None:
    # Python's own handler waits for a FLINT call to return, which may take minutes.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    prepare_streams()
    try:
        sys.exit(main(sys.argv[1:]))
    except Exception:
        traceback.print_exc()  # with --debug. Python's own exit status would be that of a refuted claim
        sys.exit(FAULT)
