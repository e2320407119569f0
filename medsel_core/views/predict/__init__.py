"""Answers for new patients."""
