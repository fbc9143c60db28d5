"""The party's plan: who makes what, for the least cost that is ready in time.

It knows no ruleset. docs/planner.md explains its terms and how its methods fit together.
"""
