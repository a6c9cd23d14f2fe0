"""Reads a game from notes taken anywhere."""
