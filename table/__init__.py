"""Runs one game: seats, turns, looking ahead, the save and the chronicle."""
