"""The table: pages for the group, and a JSON API for bots."""
