"""Risk factors chosen by a genetic algorithm around a neural network."""

from medsel_core.methods.geneticnet.classifier import GeneticNetClassifier

__all__ = ["GeneticNetClassifier"]
