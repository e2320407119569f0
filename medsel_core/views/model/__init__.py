"""What every fitted model shows."""
