"""The public classes and verbs: SymPy in and out, and display in notebooks."""
