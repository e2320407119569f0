"""A points score, and what each measurement buys."""
