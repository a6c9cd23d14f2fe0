"""Simulations of the beads game, and checks of its genius loci on a real model."""
