"""The shape that the rows of a table share, and how a line compares with it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from symkernel.errors import InputError
from symkernel.problems.tables.cells import TRUTH_VALUES, begins_like_number, is_missing, looks_numeric
from symkernel.problems.tables.lines import Line
from symkernel.problems.tables.separators import SEPARATORS, SPACES, plain_split

_SAMPLE = 200
# The votes of a line with no number, with one, and with more.
_VOTES = (1, 10, 40)


def has_number(line: Line) -> bool:
    """Whether a cell of the line begins like a number, which makes the line a row."""
    return any(map(begins_like_number, line.cells))


def is_marked(line: Line) -> bool:
    """Whether the line starts with the mark of a comment. It may be a row for all that."""
    return line.text.startswith("#")


@dataclass(frozen=True)
class Shape:
    """Most rows have `width` cells, with numbers in the columns `numeric`. `is_padded` rows are written `1, 2`."""

    separator: str
    width: int
    numeric: tuple[int, ...]
    is_padded: bool

    def values(self, line: Line) -> list[str]:
        """The cells of the line in the columns of numbers."""
        return [line.cell(place) for place in self.numeric]

    def is_row(self, line: Line) -> bool:
        """Whether the line has a number, or says of every number that it is missing."""
        values = self.values(line)
        is_absent = any(values) and all(is_missing(cell) or cell.lower() in TRUTH_VALUES for cell in values)
        return is_absent or has_number(line) or self._has_other_separator(line)

    def _has_other_separator(self, line: Line) -> bool:
        """Whether the line is one cell that another separator would cut into a row, as it would `C;4;70`."""
        if len(line.cells) > 1:
            return False
        cuts = (line._replace(cells=plain_split(line.cells[0], other)) for other in SEPARATORS.values())
        return any(self.could_be_row(cut) and any(map(looks_numeric, self.values(cut))) for cut in cuts)

    def is_complete(self, line: Line) -> bool:
        """Whether the line has a number wherever the rows have one."""
        return all(map(looks_numeric, self.values(line)))

    def is_prose(self, line: Line) -> bool:
        """Whether the line may be a sentence that only happens to have separators in it."""
        return self.separator == SPACES or (not self.is_padded and f"{self.separator} " in line.text)

    def is_comment(self, line: Line) -> bool:
        """Whether the line starts with # and could not be a row, with that mark or without it."""
        if not is_marked(line):
            return False
        bare = uncommented(line, self.separator)
        if not any(map(str.isalnum, line.text)):
            return len(line.cells) == 1 or self.separator == SPACES
        if len(line.cells) > 1 and is_missing(line.cells[0]) and line.cells[0].strip("#"):
            return False  # It starts with a spreadsheet's error, such as #N/A.
        if self.is_prose(line) or line.text.lstrip("#").startswith((" ", "\t")):
            return not (self.could_be_row(line) or self.could_be_row(bare))
        return not (self.is_row(line) or self.is_row(bare))

    def could_be_row(self, line: Line) -> bool:
        """Whether the line has something like a number, or a missing value, wherever the rows have a number."""
        values = self.values(line)
        return any(values) and all(begins_like_number(cell) or is_missing(cell) for cell in values)


def uncommented(line: Line, separator: str) -> Line:
    """The line without the # at its start."""
    text = line.text.lstrip("# ")
    first = line.cells[0].lstrip("# ")
    cells = [first, *line.cells[1:]] if first or separator != SPACES else line.cells[1:]
    if first.startswith('"') and len(plain_split(first, separator)) == 1:
        cells[0] = first.strip('"')
    return Line(line.number, text, cells, line.length - len(line.cells) + len(cells))


def find_shape(lines: Sequence[Line], separator: str) -> Shape:
    """The shape by a vote of the lines, in which one that is full of numbers outweighs several titles with a date."""
    sample = [line for line in lines[:: max(1, len(lines) // _SAMPLE)] if has_number(line)]
    sample = [line for line in sample if not is_marked(line)] or [line for line in lines if has_number(line)]
    if not sample:
        raise InputError("it has no rows of numbers. If its cells have an unusual separator, give it as separator.")
    # The later line wins a tie, since titles come first.
    voters = [(line, _VOTES[min(2, sum(map(looks_numeric, line.cells)))]) for line in reversed(sample)]
    widths: Counter[int] = Counter()
    for line, weight in voters:
        widths[len(line.cells)] += weight
    width = widths.most_common(1)[0][0]
    total = sum(weight for _, weight in voters)
    numeric = [
        place
        for place in range(width)
        if 2 * sum(weight for line, weight in voters if looks_numeric(line.cell(place))) > total
    ]
    model = max(voters, key=lambda voter: voter[1])[0]
    meant = [place for place, cell in enumerate(model.cells) if begins_like_number(cell)]
    return Shape(separator, width, tuple(numeric or meant), f"{separator} " in model.text)
