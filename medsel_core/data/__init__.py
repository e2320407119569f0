"""From a file to a cohort, and from a cohort to numbers."""
