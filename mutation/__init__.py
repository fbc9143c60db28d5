"""Mutation testing: make small faults on purpose, and count those that the tests catch."""
