"""The Make tab: a linkage as a kit, in layers."""
