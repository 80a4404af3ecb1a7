"""A script that shows progress on standard error until standard input closes: `clock.py LABEL BOARD`."""

import os
import sys
import threading
import time
from contextlib import suppress

CLEAR_LINE = "\r\x1b[K"


def _show(label: str, path: str, finished: threading.Event) -> None:
    from symkernel.counting import QUIET_SECONDS, SECONDS_BETWEEN_LINES, board_at, progress_line

    start, pause = time.monotonic(), QUIET_SECONDS
    with board_at(path) as board:
        while not finished.wait(pause):
            # A line that wrapped could not be cleared.
            width, pause = os.get_terminal_size(sys.stderr.fileno()).columns or 80, SECONDS_BETWEEN_LINES
            line = f"{progress_line(label, start, board)} (Ctrl-C stops)"
            if len(line) >= width:
                line = progress_line(label, start, board)[1 - width :]
            print(CLEAR_LINE + line, end="", file=sys.stderr, flush=True)


if __name__ == "__main__":
    sys.path.append(os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__)))))
    done = threading.Event()
    threading.Thread(target=_show, args=(sys.argv[1], sys.argv[2], done)).start()
    sys.stdin.buffer.read()
    done.set()
    # The caller is gone, as after Ctrl-C, and could not remove the board.
    with suppress(OSError):
        os.remove(sys.argv[2])
        os.rmdir(os.path.dirname(sys.argv[2]))
