"""The text in a file's bytes, or the name of the format that they have in its place."""

from __future__ import annotations

import re
from math import inf

from symkernel.errors import InputError

# In order of preference. Almost any bytes are valid cp1252, so it comes last.
_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252"]
_EXPORT, _UNPACK = "Save the table as CSV.", "Unpack it, and name the file inside."
_FORMATS = [
    (rb"PK\x03\x04.*xl/work", "an Excel workbook (.xlsx)", _EXPORT),
    (rb"PK\x03\x04.*opendocument\.spreadsheet", "an OpenDocument workbook (.ods)", _EXPORT),
    (rb"PK\x03\x04.*Index/Document\.iwa", "a Numbers workbook", _EXPORT),
    (rb"PK\x03\x04.*word/document", "a Word document (.docx)", _EXPORT),
    (rb"PK\x03\x04.*\.npy", "a NumPy archive (.npz)", _EXPORT),
    (rb"PK(\x03\x04|\x05\x06)", "a zip archive", _UNPACK),
    (rb"\xd0\xcf\x11\xe0", "an Excel workbook (.xls) or another Office file", _EXPORT),
    (rb"\x1f\x8b", "a gzip archive", _UNPACK),
    (rb"BZh[1-9]1AY&SY", "a bzip2 archive", _UNPACK),
    (rb"\xfd7zXZ", "an xz archive", _UNPACK),
    (rb"\x28\xb5\x2f\xfd", "a Zstandard archive", _UNPACK),
    (rb"7z\xbc\xaf", "a 7z archive", _UNPACK),
    (rb"Rar!\x1a", "a RAR archive", _UNPACK),
    (rb".{257}ustar(\x00|  \x00)", "a tar archive", _UNPACK),
    (rb"PAR1\x15", "a Parquet file", _EXPORT),
    (rb"ARROW1\x00", "an Arrow or Feather file", _EXPORT),
    (rb"\x93NUMPY", "a NumPy array (.npy)", _EXPORT),
    (rb"\x89HDF", "an HDF5 file", _EXPORT),
    (rb"MATLAB \d\.\d MAT-file", "a MATLAB file (.mat)", _EXPORT),
    (rb"SQLite format 3\x00", "an SQLite database", _EXPORT),
    (rb"%PDF-\d", "a PDF document", _EXPORT),
    (rb"\{\\rtf", "a rich text document (.rtf)", "Save it as plain text."),
]


def decoded(content: bytes, name: str) -> str:
    """The text of the file called `name`, with every kind of line end made a newline."""
    # The import is slow, and a command that reads no file should not wait for it.
    from charset_normalizer import from_bytes

    for signature, kind, fix in _FORMATS:
        if re.match(signature, content, re.DOTALL):
            raise InputError(f"{name} is {kind}, not plain text. {fix}")
    # The library ranks by likeness to prose, which numbers and formulas lack. So we ask only which encodings fit.
    fitting = from_bytes(content, cp_isolation=_ENCODINGS, threshold=inf, preemptive_behaviour=False)
    match = min(fitting, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None or "\0" in (text := str(match)):
        raise InputError(
            f"{name} is not text in UTF-8, cp1252, or UTF-16 with a byte-order mark. "
            "Save it as UTF-8 (in a spreadsheet: CSV UTF-8)."
        )
    return text.replace("\r\n", "\n").replace("\r", "\n")
