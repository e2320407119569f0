"""Two arms, each seen twice, from a long or a wide table."""
