"""The readers of packed formats. They run in a process of their own, so they import as little as they can."""
