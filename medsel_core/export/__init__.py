"""What leaves medsel as a file."""
