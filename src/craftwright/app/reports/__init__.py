"""What a campaign holds and what has happened in it, as people read it."""
