"""Points and outcomes from a table as people save it."""
