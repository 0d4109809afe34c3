"""Many solves of one problem: `sw.path` and `sw.search`."""
