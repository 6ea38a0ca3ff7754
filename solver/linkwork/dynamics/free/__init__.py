"""Free motion: the freedoms that no input drives follow the forces."""
