"""A points score for the bedside: a few bands, whole points, and a table of risk."""

from medsel_core.methods.points.classifier import PointsClassifier

__all__ = ["PointsClassifier"]
