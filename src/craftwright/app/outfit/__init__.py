"""Equipping the party: reading where it stands, searching, and telling the plan."""
