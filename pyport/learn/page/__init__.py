"""The self-contained HTML pages: `pyport report` for this port, `check --html` for a user's."""
