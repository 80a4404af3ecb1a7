"""Problems, claims, their evaluation, verdicts and the catalogue."""
