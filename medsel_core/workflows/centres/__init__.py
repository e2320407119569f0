"""Validation on whole centres, or on later patients, in place of random folds."""
