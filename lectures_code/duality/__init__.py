"""The soft margin, its dual, and what the multipliers reveal."""
