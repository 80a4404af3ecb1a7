"""The definitions that make a sheet self-contained."""

NORM = (
    "For a kernel that is a sum of terms $b[k] * x^k * y^k$ with $b[k] > 0$, the space is spanned by those powers "
    "$x^k$. They are orthogonal, and $norm2(x^k) == 1/b[k]$."
)
GRAM = "The Gram matrix $G$ has the entries $K(x[s], x[t])$, and the section at $u$ is the function $K(x, u)$ of $x$."
PROJECTION = (
    "The projection of $f$ is the combination of the sections at the points that agrees with $f$ at those points."
)
ENSEMBLE = (
    "Member $p$ is the combination $fhat[p]$ of the sections $kernel[p](x, x[t])$ that agrees with $f$ at the points, "
    "and the ensemble is $fe == w[1] * fhat[1] + w[2] * fhat[2]$. Errors are measured with "
    "$K_is_the_sum$: that of the ensemble is $Je == norm2(f - fe)$, and the members' mean is "
    "$Jm == w[1] * norm2(f - fhat[1]) + w[2] * norm2(f - fhat[2])$."
)
RIDGE = (
    "The Gram matrix $G$ has the entries $K(x[s], x[t])$, and $Y$ is the column of outcomes. At step $t$, let $M$ be "
    "$G + a*I$ for the earlier points, $z$ the column of their outcomes, and $k$ the column of their $K(x[s], x[t])$. "
    "With $M @ v == k$, the prediction is $gamma[t] == v.T @ z$ and the variance is "
    "$d[t] == K(x[t], x[t]) - v.T @ k$; at step 1 there is no $v$, and these products are 0. The fit $fit$ is the sum "
    "of the $alpha[t] * K(x, x[t])$, where $(G + a*I) @ alpha[:] == Y$. Its regularised loss $objective$ is its "
    "squared error on the data plus $a * norm2(fit)$, where $norm2(fit) == alpha[:].T @ G @ alpha[:]$."
)
