"""Measures the Diviner and the rivals."""
