"""The hourly rules in a campaign."""
