"""A file in, its cells out: formats, sheets, and where the table lies."""
