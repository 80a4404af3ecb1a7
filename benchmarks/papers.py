"""A generated paper. No two of its steps are the same, and every tenth is false."""

from string import Template

KEYS = {
    "given": {"A": "pd(m)", "B": "psd(m)", "X": "matrix(m, r)", "u": "vector(m)", "v": "vector(m)", "lam": "number"},
    "assume": ["lam > 0"],
    "notation": {"lam": r"\lambda"},
}
# Each round has its own number c. The last step has lost a factor.
STEPS = [
    r"\|u + $c v\|^2 = \|u\|^2 + 2 \cdot $c u^\top v + $c^2 \|v\|^2",
    r"X^\top (X X^\top + $c \lambda I)^{-1} = (X^\top X + $c \lambda I)^{-1} X^\top",
    r"\tr(B (B + $c \lambda I)^{-1}) = m - $c \lambda \tr((B + $c \lambda I)^{-1})",
    r"(A + $c u u^\top)^{-1} = A^{-1} - \frac{$c A^{-1} u u^\top A^{-1}}{1 + $c u^\top A^{-1} u}",
    r"\det(A + $c u u^\top) = \det(A) \cdot (1 + $c u^\top A^{-1} u)",
    r"u^\top (A + $c B)^{-1} u \le u^\top A^{-1} u",
    r"2 u^\top v \le $c \|u\|^2 + \frac{1}{$c} \|v\|^2",
    r"\sum_{i=1}^m (u_i - $c v_i)^2 = \|u - $c v\|^2",
    r"\log\det(B + $c \lambda I) = m \log($c \lambda) + \log\det(I + \frac{1}{$c \lambda} B)",
    r"u - B (B + $c \lambda I)^{-1} u = \lambda (B + $c \lambda I)^{-1} u",
]


def paper(size: int) -> str:
    steps = (Template(STEPS[k % len(STEPS)]).substitute(c=2 + k // len(STEPS)) for k in range(size))
    return "\\DeclareMathOperator{\\tr}{tr}\n" + "".join(f"\\[ {step} \\]\n" for step in steps)


def statuses(size: int) -> list[str]:
    return ["holds" if (k + 1) % len(STEPS) else "refuted" for k in range(size)]
