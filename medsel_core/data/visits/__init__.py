"""The arms and visits of a programme, from a long or a wide table."""
