"""Results for people to read. Nothing here decides anything."""
