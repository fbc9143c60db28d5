"""What the party owns and wants, and the markets and towns where it trades."""
