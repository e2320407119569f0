"""How far apart groups and arms lie."""
