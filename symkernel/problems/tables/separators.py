"""Which character separates the cells of a table."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

from symkernel.errors import InputError
from symkernel.problems.tables.cells import begins_like_number, looks_numeric

SPACES = " "
# In order of preference: a comma or a space is the likeliest to be part of a cell.
SEPARATORS = {"semicolon": ";", "tab": "\t", "bar": "|", "comma": ",", "space": SPACES}
DECLARATION = re.compile(r'"?sep=(.)"?[,;\t ]*', re.IGNORECASE)
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_SAMPLE = 100


def read_separator(value: object) -> str:
    """The character that the key `separator` names."""
    if isinstance(value, str):
        character = (SEPARATORS | {r"\t": "\t"}).get(value.lower(), value)
        if len(character) == 1 and not character.isalnum() and character not in '"#.+-\r\n':
            return character
    raise InputError('write one character, such as "," or ";", or "tab" or "space".')


def plain_split(line: str, separator: str) -> list[str]:
    """The cells of a line whose quotes, if it has any, mean nothing. A run of spaces and tabs is one separator."""
    if separator == SPACES:
        return [cell for cell in line.replace("\t", " ").split(" ") if cell]
    return list(map(str.strip, line.split(separator)))


def find_separator(lines: Sequence[str], decimal: str | None) -> str:
    """The separator that Excel's first line `sep=;` declares, or else the one that fits the lines best."""
    if declared := DECLARATION.fullmatch(lines[0]):
        return read_separator(declared[1])
    filled = [line for line in lines if line.strip()]
    sample = [_masked(line) for line in filled[:_SAMPLE] + filled[_SAMPLE:][-_SAMPLE:]]
    sample = [line for line in sample if not line.lstrip().startswith("# ")]
    if decimal == "," and all(looks_numeric(line.strip()) for line in sample if begins_like_number(line)):
        usable = [separator for separator in SEPARATORS.values() if separator != ","]
    else:
        usable = list(SEPARATORS.values())
    fits = {separator: fit for separator in usable if (fit := _fit(sample, separator)) is not None}
    # A single column has no separator. A stray comma in it must not pass for a decimal mark unasked.
    return max(fits, key=fits.__getitem__, default="," if "," in usable else ";")


def _masked(line: str) -> str:
    """The line with a stand-in for each quoted cell, since what is between quotes separates nothing."""
    return _QUOTED.sub(lambda quoted: "0" if begins_like_number(quoted[1]) else "text", line)


def _fit(sample: list[str], separator: str) -> tuple[bool, int] | None:
    """A score, or None if the separator does not cut numbers out of most of the lines that have any.

    It counts most that the header has as many cells as the rows, and next that few cells hide another separator.
    """
    is_row = [any(map(begins_like_number, re.split(r"[,;|\s]", line))) for line in sample]
    cut = {
        place: cells
        for place, line in enumerate(sample)
        if is_row[place] and _is_cut(cells := plain_split(line, separator), separator)
    }
    if not cut:
        return None
    width = Counter(map(len, cut.values())).most_common(1)[0][0]
    first = next(place for place, cells in cut.items() if len(cells) == width)
    headings = [place for place in range(first) if len(plain_split(sample[place], separator)) == width]
    has_header = any(not is_row[place] for place in headings[-2:])
    # Titles may hold numbers too, so under a header only what follows it is counted.
    start = headings[-1] + 1 if has_header else 0
    found = sum(place >= start for place in cut)
    if 2 * found < sum(is_row[start:]):
        return None
    hiding = sum(any(map(hides_separator, cells)) for cells in cut.values())
    return has_header, found - 2 * hiding


def _is_cut(cells: list[str], separator: str) -> bool:
    """Whether splitting has set a number apart. The spaces of `1, 2` or `1 | 2` only pad another separator."""
    if separator == SPACES and any(cell[-1] in ",;|" for cell in cells):
        return False
    return len(cells) > 1 and any(map(looks_numeric, cells))


def hides_separator(cell: str) -> bool:
    """Whether the cell is no number, but another separator would cut it into numbers, as it would `4;70`."""
    if looks_numeric(cell):
        return False
    parts, words = re.split(r"\s*[,;|\t]\s*", cell), cell.split()
    return (len(parts) > 1 and any(map(looks_numeric, parts))) or (len(words) > 1 and all(map(looks_numeric, words)))
