"""Every word that the game starts with, as data, and its loaders."""
