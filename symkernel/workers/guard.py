"""A script that kills a worker when its caller is gone, however that came about: `guard.py PID`.

Only the caller holds the other end of standard input, and the system closes it when the caller dies. The worker cannot
watch for that itself, since none of its threads runs during a call of FLINT.
"""

import os
import signal
import sys

if __name__ == "__main__":
    sys.stdin.buffer.read()
    os.kill(int(sys.argv[1]), signal.SIGTERM if sys.platform == "win32" else signal.SIGKILL)
