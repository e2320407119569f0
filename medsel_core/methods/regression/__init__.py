"""Unpenalised regression on terms that the user names."""

from medsel_core.methods.regression.classifier import RegressionClassifier

__all__ = ["RegressionClassifier"]
