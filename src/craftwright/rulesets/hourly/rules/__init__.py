"""The hourly rules themselves. They are pure: no files, clock or dice of their own."""
