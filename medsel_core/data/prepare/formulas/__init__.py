"""Formulas that users type, worked out over whole columns and never run as Python."""
