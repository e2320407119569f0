"""What each visitor has open."""
