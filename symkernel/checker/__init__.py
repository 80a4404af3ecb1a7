"""The only maker of a theorem for every size. It replays a certificate with exact arithmetic, and searches nothing.

Read `nodes`, `expressions` and `letters` for what an expression means, `rules`, `axioms` and `logic` for what may be
concluded, `reading/` for how a claim becomes statements, and `replay` for the whole.
"""
