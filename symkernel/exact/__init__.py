"""Numbers, and nothing about kernels: rationals, rational functions, balls, signs and linear algebra."""
