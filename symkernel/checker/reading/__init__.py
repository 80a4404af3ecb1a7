"""Reading a claim as statements about operators. What it cannot read, the checker cannot prove.

**The law.** Each instance that meets the claim's hypotheses has a model in which every hypothesis of the reading is
true. If every goal is true there too, then the claim is defined and true on the instance.

So a term's reading has the term's value wherever the term is defined and its "model" conditions are true. That it is
defined is a goal of its own. A hypothesis that has a "model" condition is left out.

**The model.** All functions lie in one space, `FUNCTIONS`, and a point is the vector that evaluates them there. A
kernel is an operator F F* on that space. Its own space is the range of F, and the norm of F v is that of v.

Finite dimensions lose nothing. One of two models serves, and `Reader.traits` records what each must keep.

1. Take the functions on finitely many points: those that the claim names, and a witness to each equation of functions
   and each order of kernels that is false. This keeps values, equations and orders, and the norms of combinations of
   sections. If the claim never goes "off the data", take the data's points alone, on which psd(G) makes K a kernel.
   There the named features give K whatever its rank. Anywhere else they do so only if it is finite.
2. For other "norms", cut each space of infinite dimension down to the span of the sections at those points and of the
   parts of the least-norm splits of the functions that the claim names. This keeps values, equations, norms and
   membership. A false "order" stays false, but a true one may not stay true, so it can only be a goal.
"""
