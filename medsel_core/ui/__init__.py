"""Workspace state, background jobs, shared widgets and the server guard."""
