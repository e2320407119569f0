"""Ratios, added value, subgroups, the nomogram and sample size."""
