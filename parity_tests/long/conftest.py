from collections import Counter


def pytest_terminal_summary(terminalreporter):
    """Add up what the long runs counted."""
    totals = Counter()
    for report in terminalreporter.getreports("passed"):
        totals.update(dict(report.user_properties))
    for name, count in totals.items():
        terminalreporter.line(f"{count:8,} {name}")
