"""Commands as they are typed, in a terminal or in Discord."""
