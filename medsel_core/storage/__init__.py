"""Model and study files."""
