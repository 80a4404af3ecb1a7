"""What a user states: problems, claims and their files, the catalogue, and witnesses."""
