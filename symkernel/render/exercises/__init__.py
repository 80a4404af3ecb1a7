"""Exercise sheets: seeded variants with small numbers, checked solutions, and marking."""
