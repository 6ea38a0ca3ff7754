"""One module for each kind of force element, and their sum."""

from linkwork.dynamics.elements.applied import AppliedForces

__all__ = ["AppliedForces"]
