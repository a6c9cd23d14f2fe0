"""The rules of both games. Pure: no files, clock, chance, model or screen."""
