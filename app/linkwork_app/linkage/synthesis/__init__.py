"""From a wanted motion to a mechanism: its limits, the search, and the cards to choose from."""
