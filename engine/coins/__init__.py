"""The coins game: Pockets Full of Stones."""
