"""A saved model in another hospital: its validation, its report and its recalibration."""
