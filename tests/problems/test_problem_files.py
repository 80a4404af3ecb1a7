import pytest
from sympy import Rational

from symkernel import InputError, Problem, Ridge, check, load


@pytest.fixture
def saved(tmp_path):
    def save(content, name="problem.toml"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


def test_numbers_in_a_file_are_exact(saved):
    problem = load(saved('kernel = "x*y"\npoints = [0, "1/2", 0.1, 1e-400, 0.33333333333333333333]'))
    assert problem.value("x[:]") == [
        0,
        Rational(1, 2),
        Rational(1, 10),
        Rational(1, 10**400),
        Rational("0." + "3" * 20),
    ]


@pytest.mark.parametrize(
    "kernel",
    ['kernel = "1 + x*y"\npoints = [0, 1]', 'features = ["1", "x"]\npoints = [0, 1]', "gram = [[1, 1], [1, 2]]"],
)
def test_three_ways_to_give_a_kernel(saved, kernel):
    problem = load(saved(f'{kernel}\noutcomes = [1, 3]\nridge = 1\nclaims = ["objective == 3"]'))
    assert check(problem).status == "holds"


def test_data_are_found_beside_the_file_and_may_come_from_a_spreadsheet(saved):
    table = saved(b"\xef\xbb\xbfdose,heat,yield\r\n1,2,0.1\r\n3,4,0.2\r\n", "runs.csv")
    problem = load(saved('kernel = "x*y"\ndata = "runs.csv"\ninputs = ["dose"]\noutcome = "yield"'))
    for run in (problem, Ridge.from_table("x*y", table, inputs=["dose"])):
        assert check("x[:] == [1, 3] and y[:] == [0.1, 0.2]", run)


@pytest.mark.parametrize(
    "keys",
    [
        {"kernel": "(λ + dot(x, y))^2", "points": [[0, "s"], [-0.5, 2]], "outcomes": [1, 2], "values": {"λ": "1/3"}},
        {"gram": [[2, "s"], ["s", 2]], "outcomes": [1, 0], "ridge": "2*b", "assume": ["s^2 < 1"], "let": {"r": "loss"}},
        {"kernels": ["1", "x*y"], "points": [1], "target": "x", "weights": ["1/3", "2/3"], "metric": "1 + x*y"},
        {"kernel": "min(x, y)", "domain": "x >= 0", "points": [], "outcomes": [], "given": {"u": "point"}},
    ],
)
def test_a_saved_problem_is_the_same_problem(tmp_path, keys):
    problem = Problem(**keys)
    problem.save(tmp_path / "saved.toml")
    again = load(tmp_path / "saved.toml")
    assert again.keys() == problem.keys()
    assert again.keys().keys() == keys.keys()
    assert again.value("G") == problem.value("G")
    assert [path.name for path in tmp_path.iterdir()] == ["saved.toml"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("kernel = x*y", "not valid TOML.*quotes"),
        ('kernal = "x*y"', "Did you mean 'kernel'"),
        ('kernel = "x*y"\ngram = [[1]]', "both given"),
        ('kernel = "x*y"\ntarget = "x"', "belongs to an ensemble"),
        ('kernel = "x*y"\npoints = 3', "points: a list"),
        ('kernel = "x*y"\npoints = [1, nan]', "points: point 2"),
        ('kernel = "x*y"\npoints = [2020-01-01]', "points: point 1"),
        ('kernel = "x*y"\nclaims = [true]', "claims"),
        ('kernel = "x*y"\ngiven = { g = "vector" }', "given: g"),
        ('kernel = "x*y"\ndata = "absent.csv"', "cannot read"),
        ('kernel = "x*y"\ndata = "runs.csv"\npoints = [1]', "data and points"),
        ('kernels = ["x*y"]\ntarget = "x"\ndata = "runs.csv"\noutcome = 2', "ensemble.*only inputs"),
        ('kernel = "x*y"\ninputs = ["u"]', "no data"),
        ("gram = [[1]]\npoints = [0]", r"1\.\.1"),
        (b'kernel = "\x81"', "UTF-8"),
    ],
)
def test_a_mistake_is_named(saved, content, message):
    with pytest.raises(InputError, match=message):
        load(saved(content))


def test_a_folder_that_does_not_exist(tmp_path):
    with pytest.raises(InputError, match="cannot write"):
        Problem(kernel="x*y").save(tmp_path / "absent" / "problem.toml")
