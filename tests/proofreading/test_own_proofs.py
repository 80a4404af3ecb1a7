"""The proofs that `derive` writes, read back as any paper is."""

import pytest

from symkernel import Claim, derive, proofread

KERNEL_WORDS = {
    "K(#1, #2)": "K(#1, #2)",
    "x[#1]": "x_{#1}",
    "G": "G",
    "norm2(#1)": [r"\lVert #1\rVert_{\mathcal{H}_{K}}^2", r"\lVert #1\rVert_{\mathcal{H}_{K_e}}^2"],
    "inner(#1, #2)": [r"\langle #1, #2\rangle_{\mathcal{H}_{K}}", r"\langle #1, #2\rangle_{\mathcal{H}_{K_e}}"],
}
RIDGE = {
    "given": {"g": "function"},
    "notation": KERNEL_WORDS
    | {"a": "a", "Y": "Y", "y": "y", "d": "d", "gamma": r"\gamma", "objective": "J_T", "loss": "L_T"}
    | {"fit": r"f_{\mathrm{RR}}", "[(#1)(x[s]) for s in steps]": "#1(X)"},
}
ENSEMBLE = {
    "assume": ["sum(w[p] for p in members) == 1"],
    "notation": KERNEL_WORDS
    | {"n": "n", "w": "w", "f": "f", "fhat": r"\hat f", "fe": r"\hat f_e", "Je": "J_e", "Jm": "J_m"},
}
# A page takes a section as a vector. Here F has those of the first t - 1 steps as its rows, and p is that of step t.
ONE_STEP = {
    "given": {"F": "matrix(m, q)", "p": "vector(q)", "v": "vector(m)", "z": "number", "a": "number"},
    "assume": ["a > 0"],
    "let": {"H": "block([[F], [p.T]])", "B": "a*I + F.T @ F"},
    "notation": {
        "F": r"\Phi_{t-1}",
        "H": r"\Phi_t",
        "p": r"\phi_t",
        "v": "Y_{t-1}",
        "z": "y_t",
        "join(v, [z])": "Y_t",
        "B": "A_{t-1}",
        "a*I + H.T @ H": "A_t",
        "F @ F.T": "G_{t-1}",
        "H @ H.T": "G_t",
        "p.T @ p": "K(x_t, x_t)",
        "p.T @ F.T": "K(x_t, X_{t-1})",
        "F @ p": "K(X_{t-1}, x_t)",
    },
}
GIVEN = {"A": "psd(m)", "u": "vector(m)", "v": "vector(m)", "b": "number"}


def read_back(tmp_path, page, keys):
    (tmp_path / "proof.tex").write_text(page)
    return proofread(tmp_path / "proof.tex", keys, seconds=60)


@pytest.mark.parametrize(
    ("claim", "keys", "slip"),
    [
        ("variance_range", ONE_STEP, ("= I - a", "= I + a")),
        ("ensemble_identity", ENSEMBLE, (r"\frac{1}{2}", r"\frac{1}{3}")),
        (Claim("psd(I - inv(A + I))", given={"A": "psd(m)"}), {"given": GIVEN}, ("A^{2}", "A^{3}")),
    ],
)
def test_a_proof_holds_until_a_slip_is_put_in(tmp_path, claim, keys, slip):
    page = derive(claim).latex(fragment=True)
    counts = read_back(tmp_path, page, keys).counts
    assert counts["refuted"] == 0
    assert counts["holds"] > sum(counts.values()) / 2
    assert read_back(tmp_path, page.replace(*slip, 1), keys).counts["refuted"] > 0


def test_a_line_within_a_case_is_not_refuted(tmp_path):
    given = {name: GIVEN[name] for name in "uvb"}
    page = derive(Claim("abs(u.T @ v)*abs(b) == abs(b*u.T @ v)", given=given)).latex(fragment=True)
    result = read_back(tmp_path, page, {"given": given})
    assert result.counts["refuted"] == 0
    assert any("only in the case" in step.reason for step in result.with_status("unread"))
