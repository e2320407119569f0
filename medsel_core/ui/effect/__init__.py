"""The parts of the Effectiveness page."""
