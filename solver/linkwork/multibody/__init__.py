"""A linkage as rigid bodies, and the one set of constraint equations that holds them together."""
