"""The guard, the token, jobs and the warm-up."""
