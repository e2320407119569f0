"""Models, calibration and the table of answers for three or more classes."""
