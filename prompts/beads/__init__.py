"""The words of the beads game, and the loader of its lands, relationships and characters."""
