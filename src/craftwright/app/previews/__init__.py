"""What a command will do, told before it is given."""
