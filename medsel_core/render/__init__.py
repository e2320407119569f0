"""Blocks in; terminal text or a document out."""
