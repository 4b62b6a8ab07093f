"""`pyport call`."""

from pyport.cli import options
from pyport.cli.progress import working


@options.comparing(timeout=120)
def call(shared: options.Comparing, expression: options.Expression) -> None:
    """Make one call on both sides, and compare all its outputs."""
    from pyport.cli.comparing import settings_from, show
    from pyport.parity.literal import brief
    from pyport.parity.workbench import open_workbench

    settings = settings_from(shared)
    with working(f"Calling {expression}"), open_workbench(settings) as bench:
        signature, example = bench.example(expression)
        report = bench.report(signature, [example])
        run = bench.as_run(report)
    if report.agrees:
        sides = zip(example.expected.outputs, report.comparisons[0].got.outputs, strict=True)
        shown = {signature.output_name(k): tuple(map(brief, both)) for k, both in enumerate(sides)}
        for name, (octave, python) in shown.items():
            report.notes += f"{name}:", f"     Octave  {octave}", f"     Python  {python}"
        report.extra["outputs"] = [
            {"name": n, "octave": o, "python": p} for n, (o, p) in shown.items()
        ]
    show(run, as_json=shared.as_json)
