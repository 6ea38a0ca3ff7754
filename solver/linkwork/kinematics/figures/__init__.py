"""The exact figures that a drawing is meant to be: parallelograms, kites, parallel rails."""
