"""Speed and memory, side by side with the peers. Run with `python -m benchmarks [NAME...]`."""
