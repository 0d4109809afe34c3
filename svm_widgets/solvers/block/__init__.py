"""Compiled SMO on one dense block of K."""
