"""A model in centres that it had not seen, and in later patients."""
