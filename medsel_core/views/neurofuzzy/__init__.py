"""A neuro-fuzzy network."""
