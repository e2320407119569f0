"""All that is particular to a yes/no outcome: sensitivity, the 3x2 table, ROC curves. See `by_outcome`."""
