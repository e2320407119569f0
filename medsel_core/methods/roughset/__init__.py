"""Decision rules from variable precision rough sets (Ziarko, 1993; Ningler and colleagues, 2009)."""

from medsel_core.methods.roughset.classifier import RoughSetClassifier

__all__ = ["RoughSetClassifier"]
