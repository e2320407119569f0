"""A timed outcome: curves of risk, numbers at risk, and figures over the whole follow-up."""
