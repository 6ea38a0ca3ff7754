"""Shapes in the plane, with no knowledge of documents. A place is x + iy."""
