"""What jobs should cost and when they should end."""
