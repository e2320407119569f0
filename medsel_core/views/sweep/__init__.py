"""A setting, varied."""
