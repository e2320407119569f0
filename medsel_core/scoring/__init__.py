"""A frozen model and new patients in, answers out."""
