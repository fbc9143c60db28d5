"""The hourly rules: a roll for each hour of work."""
