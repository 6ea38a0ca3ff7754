"""Finding mechanisms for a wanted motion."""
