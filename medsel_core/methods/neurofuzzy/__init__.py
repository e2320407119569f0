"""A neuro-fuzzy network trained by biogeography-based optimisation (Ovreiu and Simon, 2010)."""

from medsel_core.methods.neurofuzzy.classifier import NeuroFuzzyClassifier

__all__ = ["NeuroFuzzyClassifier"]
