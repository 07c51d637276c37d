"""Curves in the unit square, for a terminal and as a picture."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

import leather
import plotille
import typer

from aggregator.cli.output import printable
from aggregator.errors import InputError

Point = tuple[float, float]

_SYMBOLS = "*+xo#%@=~&"
_TICKS = [fifth / 5 for fifth in range(6)]
_COLOURS = ("#1f5fa8", "#d98200", "#1b8a5a", "#a04fa8", "#111111", "#c2371f", "#3aa7c9", "#8a7a1b")


@dataclass(frozen=True, slots=True)
class Chart:
    title: str
    x_label: str
    y_label: str
    curves: Mapping[str, Sequence[Point]]
    marks: Mapping[str, Point] = field(default_factory=dict)


def _svg_name(path: Path | None) -> Path | None:
    if path and path.suffix.lower() != ".svg":
        raise InputError(f"The plot is drawn as SVG, so its name must end in .svg, unlike {path}.")
    return path


PlotOption = Annotated[
    Path | None, typer.Option(metavar="FILE.svg", callback=_svg_name, help="Also save the plot.")
]


def text_chart(chart: Chart) -> str:
    figure = plotille.Figure()
    figure.width, figure.height, figure.with_colors, figure.origin = 55, 21, False, False
    figure.x_label, figure.y_label = chart.x_label, chart.y_label
    figure.x_ticks_fkt = figure.y_ticks_fkt = lambda value, _: f"{value:.2f}"
    figure.set_x_limits(0, 1.1)  # the far edges lie outside the figure
    figure.set_y_limits(0, 1.05)
    series = [(symbol, *curve) for symbol, curve in zip(_SYMBOLS, chart.curves.items(), strict=False)]
    series += [(name[0].upper(), name, [point]) for name, point in chart.marks.items()]
    for symbol, _, points in series:
        figure.text([x for x, _ in points], [y for _, y in points], symbol * len(points))
    key = ", ".join(f"{symbol} {name}" for symbol, name, _ in series if name)
    return f"{figure.show()}\n\n{key}".replace("\u2800", " ")  # blank Braille, which not every terminal has


def save_charts(path: Path, charts: Sequence[Chart]) -> None:
    grid = leather.Grid()
    grid.add_many(map(_panel, charts))
    try:
        with path.open("w", encoding="utf-8", errors="replace") as file:
            grid.to_svg(file)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error


def _panel(chart: Chart) -> leather.Chart:
    panel = leather.Chart(printable(chart.title))
    panel.add_x_scale(0, 1)
    panel.add_y_scale(0, 1)
    panel.add_x_axis(_TICKS, name=chart.x_label)
    panel.add_y_axis(_TICKS, name=chart.y_label)
    for number, (name, curve) in enumerate(chart.curves.items()):
        dashes = "5 3" if number >= len(_COLOURS) else None
        colour = _COLOURS[number % len(_COLOURS)]
        panel.add_line(curve, name=name or chart.y_label, stroke_color=colour, stroke_dasharray=dashes)
    for colour, (name, point) in zip(_COLOURS[1:], chart.marks.items(), strict=False):
        panel.add_dots([point], name=name, fill_color=colour, radius=5)
    return panel
