"""Unpenalised regression for each type of outcome, and inference from it."""
