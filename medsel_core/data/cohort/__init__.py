"""A table and its roles in, patients and predictors out."""
