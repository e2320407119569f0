"""A result in; sentences, tables and figures out."""
