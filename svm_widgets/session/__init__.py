"""An explorer's state, with no widget in it."""
