"""A campaign: commands are decided into events, and events are folded into records."""
