"""`pyport trace`."""

from pyport.cli import options
from pyport.cli.progress import working


def trace(
    expression: options.Expression,
    reference: options.Reference = None,
    port: options.Port = "pyport",
    data: options.Data = None,
    seed: options.Seed = 1,
    timeout: options.Timeout = 120,
    printed: options.Printed = False,
    flat: options.Flat = False,
    ulps: options.Ulps = None,
    rtol: options.Rtol = None,
    atol: options.Atol = None,
    as_json: options.Json = False,
) -> None:
    """Name the first variable at which the sides part, and its lines."""
    from pyport.cli.comparing import settings_from, show
    from pyport.parity import trace as tracing
    from pyport.parity.workbench import open_workbench

    settings = settings_from(
        reference,
        port,
        data,
        seed,
        timeout,
        printed=printed,
        flat=flat,
        ulps=ulps,
        rtol=rtol,
        atol=atol,
    )
    with working(f"Tracing {expression}"), open_workbench(settings) as bench:
        run = bench.as_run(tracing.trace(bench, *bench.example(expression)))
    show(run, settings, as_json=as_json)
