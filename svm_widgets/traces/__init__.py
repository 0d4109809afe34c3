"""A solve as a sequence of frames: `sw.trace`."""
