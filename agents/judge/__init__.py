"""Reads deeds for their virtues and words the devils' reasons."""
