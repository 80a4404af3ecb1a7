"""Questions of sign: at one point, for every value of the symbols, and through z3."""
