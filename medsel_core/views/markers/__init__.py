"""Single markers and panels."""
