"""A campaign on disk: one SQLite file, and its export."""
