"""The distributions of one score, and the cut-offs and zones that are read from them."""
