"""Role tags for any reader and any model."""
