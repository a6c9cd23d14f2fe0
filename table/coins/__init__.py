"""The coins game at the table."""
