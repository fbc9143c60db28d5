"""What a campaign stores, and how it is read (`View`) and changed (`Draft`)."""
