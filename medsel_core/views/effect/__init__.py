"""A programme, before and after."""
