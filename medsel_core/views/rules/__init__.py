"""Rules and the rough sets behind them."""
