"""Work with a time limit runs in another process, since nothing can interrupt a long call of FLINT."""
