"""All that is particular to three or more classes. See `by_outcome`."""
