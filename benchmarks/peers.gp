\\ The same jobs in PARI/GP, with our own recurrences where it has nothing built in.
\\ Each takes the points X (one a row), the outcomes Y, the kernel as a function of two rows, and the size n.

gram(X, kernel) = my(T = #X~); matrix(T, T, i, j, kernel(X[i,], X[j,]));
same(u, v) = if(u != v, error("the two sides differ")); u;
whole(K) = my(s = denominator(K)); [s * K, s];

kernel_test(X, Y, kernel, n) =
{
  my(p = (1 + 'x + 'y + 2 * 'x * 'y)^n - ('x * 'y)^n / 2);
  same(qfsign(matrix(n + 1, n + 1, i, j, polcoef(polcoef(p, i - 1, 'x), j - 1, 'y)))[2], 0);
}

norm_(X, Y, kernel, n) = my(g = Vecrev((2 + 'x)^n), c = binomial(n)); sum(k = 1, n + 1, g[k]^2 / c[k]);

\\ The monomials of degree 6 or less in 4 inputs: their values, their multinomial coefficients and their degrees.
monomials(X) =
{
  my(E = List());
  for(total = 0, 6, forvec(e = vector(4, i, [0, total]), if(vecsum(e) == total, listput(E, e))));
  [matrix(#X~, #E, t, j, factorback(X[t,], E[j])),
   [6! / (6 - vecsum(e))! / vecprod(apply(k -> k!, e)) | e <- E]~,
   [vecsum(e) | e <- E]~];
}

\\ The target's projection for the kernel with these weights on the monomials. With points to spare, it is the target.
projected(F, weights, target) =
{
  if(#F~ >= #F, return(matsolve(F~ * F, F~ * (F * target))));
  my(W = matmuldiagonal(F, weights), [c, s] = whole(matsolve(W * F~, F * target)));
  W~ * c / s;
}

squared_norm(g, weights) = my([h, s] = whole(g), m = lcm(weights)); sum(j = 1, #h, h[j]^2 * (m / weights[j])) / m / s^2;

projection(X, Y, kernel, n) = my([F, c] = monomials(X)); squared_norm(projected(F, c, c), c);

ensemble(X, Y, kernel, n) =
{
  my([F, c, degrees] = monomials(X), W = vector(5, p, vectorv(#c, j, c[j] * p^(6 - degrees[j]))), S = vecsum(W));
  my(fits = [projected(F, w, c) | w <- W], spread = 0);
  forsubset([5, 2], pair, spread += squared_norm(fits[pair[1]] - fits[pair[2]], S));
  same(vecsum([squared_norm(c - g, S) | g <- fits]) / 5 - squared_norm(c - vecsum(fits) / 5, S), spread / 25);
}

\\ The coefficients of adj(A + aI) * v, as the columns of a matrix, from those of c = det(A + aI). Highest power first.
adjugate_times(A, c, v) =
{
  my(columns = vector(#v, j, v));
  for(j = 2, #v, columns[j] = c[j] * v - A * columns[j - 1]);
  Mat(columns);
}

\\ One more on-line step. The state is a determinant, and the sum of the discounted losses so far times that.
advance(state, determinant, residual) = [determinant, (state[2] * determinant + residual^2) / state[1]];

\\ Full rank and a symbolic ridge: each step borders the matrix, and the batch side is two characteristic polynomials.
dense(X, Y, kernel, n) =
{
  my(K = whole(gram(X, kernel))[1], y = whole(Y)[1], state = ['a + K[1, 1], y[1]^2]);
  for(t = 1, n - 1,
    my(D = state[1], border = K[1..t, t + 1], V = adjugate_times(K[1..t, 1..t], Vec(D), border));
    state = advance(state, ('a + K[t + 1, t + 1]) * D - Pol(border~ * V, 'a), y[t + 1] * D - Pol(y[1..t]~ * V, 'a)));
  same(state[1] + state[2], charpoly(-K - y * y~, 'a));
  same(state[1], charpoly(-K, 'a));
}

\\ A polynomial kernel on the line and a symbolic ridge: each step is an update of rank one in feature space.
low_rank(X, Y, kernel, n) =
{
  my(S = matdiagonal(Vecrev(kernel(['z], [1]))), r = #S, F = matrix(n, r, t, j, X[t, 1]^(j - 1)), W = S * F~);
  my(covariance = matrix(r), moment = vector(r), state = ['a^r, 0]);
  for(t = 1, n,
    my(D = state[1], V = adjugate_times(covariance, Vec(D), W[, t]));
    state = advance(state, D + Pol(F[t,] * V, 'a), Y[t] * D - Pol(moment * V, 'a));
    covariance += W[, t] * F[t,];
    moment += Y[t] * F[t,]);
  same(state[2] / state[1], norml2(Y) - Y~ * F * matsolve(W * F + 'a, W * Y));
}

\\ Full rank and the ridge 1. The columns of the upper triangle of [K, y; y', 0] are swept without fractions, one
\\ leading row at a time. This is several times faster than the built-in qfgaussred. A solve is the batch side.
numeric(X, Y, kernel, n) =
{
  my(K = whole(gram(X, kernel) + 1)[1], y = whole(Y)[1], minor = 1, losses = vector(n));
  my(columns = concat(vector(n, j, K[1..j, j]), [concat(y, 0)]));
  for(t = 1, n,
    my(top = [column[1] | column <- columns]~);
    losses[t] = top[#top]^2 / (minor * top[1]);
    columns = vector(#top - 1, j, (top[1] * columns[j + 1][2..j+1] - top[j + 1] * top[2..j+1]) \ minor);
    minor = top[1]);
  same(vecsum(losses), y~ * matsolve(K, y));
}

\\ At 57 digits, and not certified.
gaussian(X, Y, kernel, n) =
{
  localprec(57);
  my(K = gram(X, (u, v) -> exp(-norml2(u - v) / 2)));
  vector(n, t, exp(-(X[t, 1] - 1)^2 / 2)) * matsolve(K + 1/10, Y);
}
