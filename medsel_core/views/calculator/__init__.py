"""The calculator for the ward: a model as plain data, which one script works out in a browser."""
