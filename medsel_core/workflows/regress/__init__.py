"""Named terms -> ratios, added value and subgroups."""
