"""The bead wagers at the table."""
