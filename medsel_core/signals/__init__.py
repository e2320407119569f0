"""Recordings become an ordinary table, with a row for each window and a patient column."""
