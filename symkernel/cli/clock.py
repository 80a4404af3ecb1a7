"""A script that counts seconds on standard error until standard input closes: `clock.py LABEL`."""

import sys
import threading
import time

CLEAR_LINE = "\r\x1b[K"


def _count(label: str, finished: threading.Event) -> None:
    start, pause = time.monotonic(), 1.0
    while not finished.wait(pause):
        seconds, pause = time.monotonic() - start, 0.5
        print(f"{CLEAR_LINE}{label}: {seconds:.0f} s (Ctrl-C stops)", end="", file=sys.stderr, flush=True)


if __name__ == "__main__":
    done = threading.Event()
    threading.Thread(target=_count, args=(sys.argv[1], done)).start()
    sys.stdin.buffer.read()
    done.set()
