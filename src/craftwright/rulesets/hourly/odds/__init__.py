"""Exact odds and advice for hourly jobs, built from the same steps as play."""
