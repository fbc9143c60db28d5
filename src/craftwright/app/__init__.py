"""The use cases: what the library exports, and what both front ends call."""
