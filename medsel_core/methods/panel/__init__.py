"""Marker panels: the paper's cumulative parameters."""

from medsel_core.methods.panel.classifier import PanelClassifier

__all__ = ["PanelClassifier"]
