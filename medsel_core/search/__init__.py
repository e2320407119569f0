"""Searches that know nothing of patients: objective in, trace out."""
