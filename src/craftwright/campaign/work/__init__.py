"""Working on jobs: sharing out the hours, playing each turn, and working a job out again."""
