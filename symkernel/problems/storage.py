"""Reading and writing whole files."""

from __future__ import annotations

import errno
import os
import stat
import time
from contextlib import suppress
from pathlib import Path

from symkernel import limits
from symkernel.errors import InputError
from symkernel.problems.decoding import decoded

PathLike = str | os.PathLike[str]

_OPEN_STREAMS = ("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/")
_READER_SECONDS = 2.0


def read_text(path: PathLike, most_bytes: int | None = None) -> str:
    """The text of a file, in any of the encodings that `decoded` knows."""
    most_bytes = most_bytes or limits.FILE_BYTES
    try:
        with open(path, "rb") as file:
            limits.require(os.fstat(file.fileno()).st_size, most_bytes, f"the size in bytes of {path}")
            content = file.read(most_bytes + 1)
    except (OSError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', error)}. Check the path.") from None
    limits.require(len(content), most_bytes, f"the size in bytes of {path}")
    return decoded(content, str(path))


def write(path: PathLike, content: str | bytes) -> Path:
    """The path, once `content` is saved there. Text is saved as UTF-8.

    A symbolic link is followed. An existing file keeps its mode, and is replaced only once the new one is complete.
    A pipe or a device is written to, and never replaced.
    """
    try:
        _save(os.fspath(path), content.encode() if isinstance(content, str) else content)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}. Check that the folder exists and is yours.") from None
    except ValueError as error:
        raise InputError(f"cannot write {path}: {error}") from None
    return Path(path)


def _save(path: str, content: bytes) -> None:
    try:
        old = os.stat(path)
    except FileNotFoundError:
        old = None
    if not os.path.basename(path) or os.path.isdir(path):
        raise InputError("it is a folder. Name a file in it.")
    if old is None:
        _replace(path, content, None)
    elif not old.st_mode & stat.S_IWUSR or not os.access(path, os.W_OK):
        # The system would let root write to any file, and anyone replace a file in their own folder.
        raise InputError("it is read-only. Choose another name, or make it writable.")
    elif stat.S_ISREG(old.st_mode) and not path.startswith(_OPEN_STREAMS):
        _replace(path, content, old)
    else:
        with open(path, "ab", opener=_open_pipe if stat.S_ISFIFO(old.st_mode) else None) as stream:
            stream.write(content)


def _replace(path: str, content: bytes, old: os.stat_result | None) -> None:
    target = Path(os.path.realpath(path))
    # Each call has a draft of its own, so that threads and processes cannot mix their contents.
    draft = target.with_name(f".symkernel-{os.urandom(8).hex()}.part")
    mode = 0o666 if old is None else stat.S_IMODE(old.st_mode)
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if old is not None:
            _copy_permissions(old, draft)
        os.replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)


def _copy_permissions(old: os.stat_result, draft: Path) -> None:
    # Only root may give a file away, and some file systems have neither owners nor modes.
    if hasattr(os, "chown"):
        for owner, group in [(-1, old.st_gid), (old.st_uid, -1)]:
            with suppress(OSError):
                os.chown(draft, owner, group)
    with suppress(OSError):
        draft.chmod(stat.S_IMODE(old.st_mode))


def _open_pipe(path: str, flags: int) -> int:
    """The descriptor of a pipe, once it has a reader. A plain `open` would wait for one for ever."""
    end = time.monotonic() + _READER_SECONDS
    while time.monotonic() < end:
        try:
            descriptor = os.open(path, flags | os.O_NONBLOCK)
        except OSError as error:
            if error.errno != errno.ENXIO:
                raise
            time.sleep(0.02)
        else:
            os.set_blocking(descriptor, True)
            return descriptor
    raise InputError("it is a pipe that nothing reads. Start its reader first, or name a file.")
