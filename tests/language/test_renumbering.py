"""An outer index inside a `where` that may renumber it is refused, and the message gives both meanings."""

import pytest

from symkernel import InputError, Problem, check

KEYS = {"kernel": "1 + x*y", "points": [0, 1, 3], "outcomes": [1, 3, -2], "ridge": 1}
RUN = Problem(**KEYS)
OTHERS = "steps=[s for s in steps if s != t]"


def without(step):
    kept = {key: [item for t, item in enumerate(KEYS[key], 1) if t != step] for key in ("points", "outcomes")}
    return Problem(**KEYS | kept)


def both_forms(text):
    with pytest.raises(InputError, match="numbered afresh") as caught:
        RUN.value(text)
    return [line.strip() for line in str(caught.value).splitlines() if line.startswith("  ")]


@pytest.mark.parametrize("body", ["fit(x[t])", "y[t]", "Y[t] + fit(x[t])", "G[t, 1]*loss", "sum(y[:t])", "d[t]"])
def test_the_second_form_is_the_value_on_the_new_steps(body):
    _, inner = both_forms(f"[where({body}, {OTHERS}) for t in [1, 2]]")
    assert RUN.value(inner) == [without(t).value(f"[{body} for t in [{t}]][1]") for t in (1, 2)]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("fit(x[t])", lambda t: without(t).value(f"fit({KEYS['points'][t - 1]})")),
        ("y[t] - loss", lambda t: KEYS["outcomes"][t - 1] - without(t).value("loss")),
        ("sum(y[s + t - t] for s in steps)", lambda t: 4),
    ],
)
def test_the_first_form_takes_the_entries_of_the_whole_problem(body, expected):
    outer, _ = both_forms(f"[where({body}, {OTHERS}) for t in steps]")
    assert RUN.value(outer) == list(map(expected, (1, 2, 3)))


def test_both_forms_of_a_claim_run_and_may_differ():
    forms = both_forms(f"all(where(y[t], {OTHERS}) == y[t] for t in [1, 2])")
    assert [check(form, RUN).status for form in forms] == ["holds", "refuted"]


@pytest.mark.parametrize(
    "steps", ["steps[:t]", "range(1, t + 1)", "[s for s in steps if s <= t]", "reversed(reversed(steps))"]
)
def test_steps_that_keep_their_numbers_or_ignore_the_index_are_read(steps):
    assert check(f"all(where(y[t], steps={steps}) == y[t] for t in steps)", RUN)
