"""The genius loci and the companions."""
