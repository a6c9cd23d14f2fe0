"""Measurements with real models."""
