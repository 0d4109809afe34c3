"""Each view's numbers, in a file named after the view."""
