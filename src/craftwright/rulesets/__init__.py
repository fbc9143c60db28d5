"""The list of rulesets."""
