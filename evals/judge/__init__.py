"""Trains the judge and measures it."""
