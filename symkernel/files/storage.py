"""Reading and writing whole files."""

from __future__ import annotations

import os
from pathlib import Path

from symkernel import limits
from symkernel.errors import InputError

PathLike = str | os.PathLike[str]


def read_text(path: PathLike) -> str:
    try:
        with open(path, encoding="utf-8-sig") as file:
            limits.require(os.fstat(file.fileno()).st_size, limits.FILE_BYTES, f"the size in bytes of {path}")
            text = file.read(limits.FILE_BYTES + 1)
    except UnicodeDecodeError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8 (in a spreadsheet: CSV UTF-8).") from None
    except (OSError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', error)}. Check the path.") from None
    limits.require(len(text), limits.FILE_BYTES, f"the size in bytes of {path}")
    return text


def write(path: PathLike, content: str | bytes) -> Path:
    """An existing file is replaced only once the new one is complete."""
    target = Path(path)
    draft = target.parent / f".{target.name}.{os.getpid()}.part"
    try:
        try:
            draft.write_bytes(content.encode() if isinstance(content, str) else content)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}. Check that the folder exists and is yours.") from None
    return target
