"""Compiled helpers and caches that the mirrors call."""
