"""What the methods share for three or more classes: cuts, predictors, and one against the rest."""
