"""Matplotlib drawings as inline SVG that takes its colours and font from the page."""

import io
import re
import warnings
from collections.abc import Callable

import matplotlib.style
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure

# Stand-ins: each is replaced by the page's variable of that name, which follows light and dark.
_VARIABLES = {"#010101": "soft", "#020202": "line", "#030303": "octave", "#040404": "python"}
INK, GRID, OCTAVE, PYTHON = _VARIABLES

_STYLE = {
    "svg.fonttype": "none",
    "text.parse_math": False,  # A vocabulary's dollar signs are text.
    "font.size": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    **dict.fromkeys(("text.color", "axes.labelcolor", "xtick.color", "ytick.color"), INK),
    **dict.fromkeys(("axes.edgecolor", "grid.color"), GRID),
}


def inline_svg(name: str, draw: Callable[[Axes], None]) -> Markup:
    """`name` keeps the ids of one drawing apart from those of the others."""
    text = io.StringIO()
    with (
        matplotlib.style.context(["default", _STYLE | {"svg.hashsalt": name}]),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing")  # The browser draws the text.
        figure = Figure(figsize=(4.1, 3.2), layout="constrained")
        draw(figure.subplots())
        figure.savefig(text, format="svg", transparent=True)
    svg = text.getvalue()
    svg = re.sub(r"<(metadata|style)\b.*?</\1>", "", svg[svg.index("<svg") :], flags=re.DOTALL)
    return Markup(re.sub(r"<[^<>]+>", _themed, re.sub(r">\s+<", "><", svg)))


def _themed(tag: re.Match[str]) -> str:
    text = re.sub(r'^<g id="(octave|python)"', r'<g data-side="\1"', tag[0])
    text = re.sub(r'(?<=^<g) id="[^"]*"| xmlns(:\w+)?="[^"]*"|font-family: [^;"]*;?', "", text)
    return re.sub("|".join(_VARIABLES), lambda colour: f"var(--{_VARIABLES[colour[0]]})", text)
