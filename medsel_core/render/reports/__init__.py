"""A report for each kind of analysis."""
