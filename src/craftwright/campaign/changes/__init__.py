"""Finding out what a command changes, for previews, proposals and the log."""
