"""Checking and comparing packs, for rule designers."""
