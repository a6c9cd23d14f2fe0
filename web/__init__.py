"""The page that phones play on, and its server."""
