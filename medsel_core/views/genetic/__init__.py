"""A genetic search and its network."""
