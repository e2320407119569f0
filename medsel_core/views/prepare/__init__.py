"""How a table was prepared, and where its gaps are."""
