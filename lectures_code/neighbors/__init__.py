"""Classifiers that let the nearby training points vote."""
