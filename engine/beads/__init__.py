"""The bead wagers."""
