"""Exact odds and advice for workshop jobs, built from the same steps as play."""
