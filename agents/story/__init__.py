"""The Diviner's and the rivals' words, and the checks that they pass."""
