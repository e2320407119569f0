"""Cohort and settings in, result out."""
