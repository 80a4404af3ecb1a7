"""A random table in random dress is read as its own numbers or refused. Ordinary dress is never refused."""

from contextlib import suppress
from typing import NamedTuple

from flint import fmpq
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from symkernel import InputError
from symkernel.problems.decoding import decoded
from symkernel.problems.tables.reading import read_table

NAMES = ["dose", "Na", "x1", "CO2", "durée", "mass (kg)", "a; b", "rate, net", "Total", "h"]
TITLES = ["", "Trial", "Trial 2024", "2024 spring trial", "Results, May 2024", "# run 7, 2024", "Site: north; plot B"]
NOTES = ["", "Measured by Ann", "Source: our lab, north site", "# checked 3 times"]
LAW = settings(max_examples=300, derandomize=True, deadline=None)


class Dressed(NamedTuple):
    """`lines[place]` holds a row for each of the `places`."""

    values: list[list[fmpq]]
    lines: list[str]
    places: list[int]
    separator: str


@st.composite
def tables(draw, *, has_header):
    width = draw(st.integers(2, 4))
    cents = st.integers(-300_000, 300_000) | st.integers(0, 9).map(lambda whole: 100 * whole)
    rows = draw(st.lists(st.lists(cents, min_size=width, max_size=width), min_size=1, max_size=5))
    separator = draw(st.sampled_from(",;\t| "))
    mark = "." if separator == "," else draw(st.sampled_from(".,"))
    quotes_all, padding = draw(st.booleans()), draw(st.sampled_from(["", " "]))
    first = draw(st.sampled_from(["nothing", "labels", "index"])) if has_header else "nothing"

    def number(value):
        whole, part = divmod(abs(value), 100)
        return ("-" if value < 0 else "") + str(whole) + (f"{mark}{part:02}" if part else "")

    def line(label, cells):
        cells = cells if first == "nothing" else [label, *cells]
        quoted = [f'"{cell}"' if quotes_all or separator in cell or not cell else cell for cell in cells]
        return (separator + padding).join(quoted)

    lines, places = [], []
    if has_header:
        names = draw(st.lists(st.sampled_from(NAMES), min_size=width, max_size=width, unique=True))
        lines += draw(st.lists(st.sampled_from(TITLES), max_size=2))
        lines.append(line("site" if first == "labels" else "", names))
        if draw(st.booleans()):
            lines.append(line("", draw(st.lists(st.sampled_from(["mg", "°C", "m/s"]), min_size=width, max_size=width))))
    for count, row in enumerate(rows):
        lines += draw(st.sampled_from([[], [], [""], ["# a remark"], [separator * width]]))
        places.append(len(lines))
        lines.append(line(f"plot{count}" if first == "labels" else str(count), list(map(number, row))))
    lines += draw(st.lists(st.sampled_from(NOTES), max_size=2))
    return Dressed([[fmpq(value, 100) for value in row] for row in rows], lines, places, separator)


def assert_read_as_written(text, table):
    found = read_table(text, None, None)
    assert [[*point, outcome] for point, outcome in zip(found.points, found.outcomes)] == table.values
    assert found.table.rows == tuple(place + 1 for place in table.places)


@LAW
@given(
    tables(has_header=True), st.sampled_from(["utf-8-sig", "utf-16", "cp1252"]), st.sampled_from(["\n", "\r\n", "\r"])
)
def test_ordinary_dress_is_read(table, encoding, line_end):
    assert_read_as_written(decoded(line_end.join(table.lines).encode(encoding), "t.csv"), table)


@LAW
@given(tables(has_header=False))
def test_a_bare_table_is_read_unless_its_first_row_may_be_a_header(table):
    try:
        assert_read_as_written("\n".join(table.lines), table)
    except InputError as error:
        assert "header = true" in str(error)
        assert all(value.q == 1 for value in table.values[0])


@LAW
@given(st.booleans().flatmap(lambda has_header: tables(has_header=has_header)), st.data())
def test_a_spoilt_row_is_read_rightly_or_refused(table, data):
    assume(len(table.places) > 2)
    place = data.draw(st.sampled_from(table.places))
    line = table.lines[place]
    spoilt = [f"#{line}", f"# {line}", f'"{line}', f'{line}"', f"<{line}", f"{line} mg", f"{line}{table.separator}7"]
    spoilt += [line.replace(table.separator, other) for other in ";\t| :"]
    table.lines[place] = data.draw(st.sampled_from(spoilt))
    with suppress(InputError):
        assert_read_as_written("\n".join(table.lines), table)
