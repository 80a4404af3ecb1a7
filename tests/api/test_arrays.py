"""Data in NumPy, pandas and SciPy, as people have them."""

import datetime
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays, from_dtype
from scipy import sparse

from symkernel import InputError, Kernel, LimitError, Problem, Ridge, binary, check, kernels

pytestmark = pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
DRAW = np.random.default_rng(0)
X, Y, NEW = DRAW.normal(size=(6, 2)), DRAW.normal(size=6), DRAW.normal(size=(3, 2))
RUN = Ridge("1 + dot(x, y)", X, Y, ridge=1)


def read(outcomes):
    return list(map(Fraction, Problem(outcomes=outcomes).keys()["outcomes"]))


def finite_arrays(shape):
    def of(kind):
        return arrays(kind, shape, elements=from_dtype(np.dtype(kind), allow_nan=False, allow_infinity=False))

    return st.sampled_from(["f2", "f4", "f8"]).flatmap(of)


@given(finite_arrays(5))
def test_a_float_is_what_it_prints_as_unless_it_is_a_small_integer(values):
    expected = [int(v) if v.is_integer() and abs(int(v)) < 2**53 else Fraction(str(v)) for v in values]
    assert read(values) == read(list(values)) == read(pd.Series(values)) == expected
    assert binary(values) == [Fraction(float(v)) for v in values]


@given(arrays("f8", (3, 3), elements=st.floats(allow_nan=False, allow_infinity=False)))
def test_an_array_is_the_csv_file_that_it_prints_as(tmp_path, values):
    frame = pd.DataFrame(values, columns=["u", "v", "w"])
    frame.to_csv(tmp_path / "data.csv", index=False)
    expected = Ridge.from_table("dot(x, y)", tmp_path / "data.csv", inputs=frame.columns[:2], outcome="w").keys()
    assert Ridge("dot(x, y)", values[:, :2], values[:, 2:]).keys() == expected
    assert Ridge("dot(x, y)", frame[["u", "v"]], frame["w"]).keys() == expected


def test_print_options_change_nothing():
    with np.printoptions(precision=2, legacy="1.13"):
        assert read(np.array([1 / 3, 2**30], "f4")) == [Fraction("0.33333334"), 2**30]
        assert read(np.array([1 / 3])) == [Fraction("0.3333333333333333")]


def test_a_long_double_keeps_its_digits_and_its_range():
    values = np.array([np.longdouble(1) / 3, np.finfo(np.longdouble).tiny])
    found = Ridge("x*y", [1, 2], values).value("y[:]")
    assert found[0] == Fraction(str(values[0]))
    assert 0 < found[1] < 1e-300
    assert binary(values) == [Fraction(*v.as_integer_ratio()) for v in values]


TENTH_AND_TWO = {
    "column": np.array([[0.1], [2]]),
    "row": np.matrix([0.1, 2]),
    "frame": pd.DataFrame({"w": np.array([0.1, 2], "f4")}),
    "nullable": pd.Series([0.1, 2], dtype="Float32"),
    "extension": pd.array([0.1, 2], dtype="Float32"),
    "categorical": pd.Series(np.array([0.1, 2], "f4"), dtype="category"),
    "sparse-series": pd.Series(pd.arrays.SparseArray(np.array([0.1, 2], "f4"))),
    "index": pd.Index([0.1, 2]),
    "unmasked": np.ma.array([0.1, 2], mask=False, dtype="f4"),
    "objects": np.array([np.float32(0.1), sympy.Integer(2)], dtype=object),
    "text": np.array(["1/10", " 2e0"]),
    "bytes": np.array([b"0.1", b"2"]),
    "text-series": pd.Series(["0.1", "2"], dtype="string"),
    "records": np.array([(0.1,), (2,)], dtype=[("w", "f4")]),
    "big-endian": np.array([0.1, 2], ">f8"),
}


@pytest.mark.parametrize("label", TENTH_AND_TWO)
def test_every_container_of_outcomes(label):
    assert read(TENTH_AND_TWO[label]) == [Fraction(1, 10), 2]
    tenth, two = read(binary(TENTH_AND_TWO[label]))
    assert two == 2
    assert tenth in (Fraction(1, 10), Fraction(0.1), Fraction(float(np.float32(0.1))))


@pytest.mark.parametrize("container", [list, np.array, pd.Series, pd.array, lambda v: np.array(v, dtype=object)])
def test_truth_values_are_one_and_zero(container):
    assert read(container([True, False])) == read(binary(container([True, False]))) == [1, 0]


def test_a_truth_value_is_no_statement():
    with pytest.raises(InputError, match="assume"):
        Ridge("x*y", [1], [1], assume=[sympy.Symbol("a") == 1])


def test_each_column_keeps_its_own_type():
    frame = pd.DataFrame({"id": [2**60 + 1], "dose": np.array([0.1], "f4"), "treated": [True], "mass": [1 / 3]})
    expected = [[str(2**60 + 1), "1/10", "1", str(Fraction(repr(1 / 3)))]]
    assert Problem(points=frame).keys()["points"] == expected
    assert Problem(points=frame.to_records(index=False)).keys()["points"] == expected
    assert binary(frame) == [[2**60 + 1, Fraction(float(np.float32(0.1))), 1, Fraction(1 / 3)]]


NO_NUMBERS = {
    **{f"nan-{kind}": (np.array([1, np.nan], kind), "entry 2") for kind in ("f2", "f4", "f8", "g", "O")},
    "infinite": (np.array([[1], [-np.inf]], "f4"), "row 2, column 1 is infinite"),
    "scalar-nan": ([np.float32(1), np.float32("nan")], "missing"),
    "masked": (np.ma.array([1, 2], mask=[0, 1]), "entry 2 is missing"),
    "masked-cell": ([1, np.ma.masked], "missing"),
    **{kind: (pd.Series([1, None], dtype=kind), "entry 2 is missing") for kind in ("Int64", "boolean", "category")},
    "frame": (pd.DataFrame({"w": [1, None]}), "column 'w': entry 2"),
    "none": (np.array([1, None]), "entry 2"),
    "na": (np.array([1, pd.NA]), "entry 2"),
    "nat": ([1, pd.NaT], "NaT"),
    "date-text": (np.array(["1", "2024-01-15"]), "date"),
    "day-and-month": (pd.Series(["1", "01/02"]), "date"),
    "formula": (np.array(["1", "3-5"]), "'3-5' is not a number"),
    "word": (pd.Series(["low", "high"], dtype="category"), "'low' is not a number"),
    "word-cell": (list(np.array(["1", "NA"])), "'NA' is not a number"),
    "dates": (np.array(["2024-01-15", "2024-01-16"], "M8[ns]"), "dates"),
    "zoned-dates": (pd.date_range("2024-01-15", periods=2, tz="UTC"), "Timestamp"),
    "date-objects": (np.array([datetime.date(2024, 1, 15)] * 2), "date"),
    "durations": (pd.Series(pd.to_timedelta([1, 2])), "lengths of time"),
    "complex": (np.array([1, 2], complex), "complex"),
}


@pytest.mark.parametrize("label", NO_NUMBERS)
def test_what_is_no_number_is_named(label):
    values, message = NO_NUMBERS[label]
    for attempt in (read, binary, lambda points: Kernel("x*y").gram(points), Ridge("x*y", [1], [1], 1).predict):
        with pytest.raises(InputError, match=message if attempt is read else None):
            attempt(values)


def test_text_in_an_array_is_a_numeral_in_a_gram_matrix_and_a_parameter_too():
    with pytest.raises(InputError, match="not a number"):
        Kernel(np.array([["1+1"]]))
    with pytest.raises(InputError, match="not a number"):
        kernels.rbf(length_scale=np.array(["c", "d"]))
    assert Kernel(features=np.array(["1", "x"]), weights=np.array([[1.0], [3.0]]))(2, 5) == 31


def test_several_outcomes_for_a_point_are_refused():
    with pytest.raises(InputError, match="one column"):
        read(X)


CONTAINERS = [np.array, np.matrix, pd.DataFrame, sparse.csr_matrix, sparse.coo_array, sparse.dok_matrix]


@pytest.mark.parametrize("container", CONTAINERS)
def test_random_floats_in_every_container_of_points(container):
    run = Ridge("1 + dot(x, y)", container(X), container(Y[:, None]), ridge=np.float32(1))
    assert run.keys() == RUN.keys()
    assert check("ridge_identity", run)
    expected = (1 + NEW @ X.T) @ np.linalg.solve(1 + X @ X.T + np.eye(6), Y)
    assert list(map(float, run.predict(container(NEW)))) == pytest.approx(expected, rel=1e-12)
    assert run.kernel(container(X[:1]), container(X[1:2])) == RUN.value("G[1, 2]")
    assert binary(container(X)) == binary(X.tolist())


def test_a_huge_sparse_matrix_is_refused_before_it_is_filled():
    with pytest.raises(LimitError):
        Problem(points=sparse.coo_array((10**6, 10**6)))


def test_one_point_gives_a_value_and_rows_give_a_list():
    for method in (RUN.predict, RUN.variance):
        each = [method(row) for row in NEW]
        assert all(isinstance(value, sympy.Rational) for value in each)
        assert (method(NEW), method(list(NEW)), method(NEW[:1]), method(NEW[:0])) == (each, each, each[:1], [])
        assert method(pd.DataFrame(NEW).iloc[0]) == method(tuple(NEW[0])) == each[0]
    with pytest.raises(InputError, match="2 coordinates"):
        RUN.predict(Y)


def test_on_the_line_a_longer_list_is_several_points():
    run, u = Ridge("1 + x*y", [0, 1], [1, 3], ridge=1), sympy.Symbol("u")
    assert run.predict(2) == run.predict([2]) == run.predict(np.array([2.0])) == run.predict(np.float32(2)) == 3
    assert run.predict([2, u]) == run.predict([[2], ["u"]]) == [3, u + 1]
    assert run.predict(np.float64(1 / 3)) == 1 + Fraction(repr(1 / 3))
    assert Ridge(np.eye(2), outcomes=[2, 4], ridge=1).predict(range(1, 3)) == [1, 2]


def test_columns_in_another_order_are_refused():
    frame = pd.DataFrame(X, columns=["u", "v"])
    run = Ridge("1 + dot(x, y)", frame, Y, ridge=1)
    assert run.predict(frame) == RUN.predict(X)
    for points in (frame[["v", "u"]], frame[["v", "u"]].iloc[0]):
        with pytest.raises(InputError, match="another order"):
            run.predict(points)


def test_a_numpy_scalar_scales_a_kernel():
    assert (np.float32(0.1) * Kernel("x*y"))(1, 1) == (Kernel("x*y") * np.float32(0.1))(1, 1) == Fraction(1, 10)


def test_a_frame_with_other_names_is_not_taken_by_position():
    run = Ridge("dot(x, y)", pd.DataFrame({"p": [0, 1], "q": [1, 0]}), [1, 2], ridge=1)
    with pytest.raises(InputError, match="other names"):
        run.predict(pd.DataFrame({"Q": [1], "p": [0]}))
