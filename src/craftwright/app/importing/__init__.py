"""Bringing in price lists and Foundry files."""
