"""The parts of the methods' pages."""
