"""Curved boundaries from inner products alone."""
