"""The coins game under a human Diviner."""
