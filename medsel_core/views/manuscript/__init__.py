"""Pinned results as one document, with its reporting checklist."""
