"""Lessons, exercises, the demo and the HTML report."""
