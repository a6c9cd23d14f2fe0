"""Storytellers: an embedded model, any OpenAI-compatible service, or none."""
