"""Scores of growing size or cost."""
