"""Serving many campaigns: where they are kept, who is let in, and how much each may use."""
