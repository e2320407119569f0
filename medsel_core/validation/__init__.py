"""Folds and held-out performance, for any classifier."""
