"""Problem files and tables of data: reading them, and writing files safely."""
