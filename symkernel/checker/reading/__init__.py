"""Reading a claim as statements about operators. What it cannot read, the checker cannot prove.

**The model.** All functions lie in one space, `FUNCTIONS`, and a point is the vector that evaluates them there. A
kernel is an operator F F* on that space. Its own space is the range of F, and the norm of F v is that of v.

Finite dimensions lose nothing. If a claim has no norm of an arbitrary function, take the functions on the points that
it names. Otherwise take the span of the functions that it names, of the sections at its points and of their
least-norm splits, and cut each kernel's space down to that. Values, norms and membership are then unchanged. An order
between kernels is kept only by the first model, so the two are never mixed.

Wherever a term is defined, its reading has the same value. That it is defined is a goal of its own.
"""
