"""From a separating line to the widest one, and why width helps."""
