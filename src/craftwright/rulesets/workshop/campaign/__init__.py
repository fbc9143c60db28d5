"""The workshop rules in a campaign."""
