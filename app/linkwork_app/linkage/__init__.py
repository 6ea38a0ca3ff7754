"""Editing and showing linkages."""

from linkwork_app.linkage import parts as parts  # no scene can be painted without them
