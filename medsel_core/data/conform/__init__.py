"""Cells and a dictionary in, a table and its findings out."""
