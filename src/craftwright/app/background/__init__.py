"""The worker processes in which a server does long work."""
