"""The published methods, as scikit-learn classifiers."""
