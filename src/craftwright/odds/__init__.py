"""Exact odds and advice, built from the same steps as play."""
