"""Everything that a view shows, as plain values: traces, frames, edits, paths and searches."""
