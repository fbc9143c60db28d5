"""The workshop rules: one test for the whole job."""
