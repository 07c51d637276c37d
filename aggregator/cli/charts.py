"""Curves in the unit square, for a terminal and as a picture."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Annotated

import typer

from aggregator.cli.output import printable
from aggregator.errors import InputError

Point = tuple[float, float]

_COLUMNS, _ROWS = 60, 20
_SYMBOLS = "*+xo#%@=~&"
_LEFT, _TOP, _SIDE = 60, 40, 400
_PANEL_WIDTH, _PANEL_HEIGHT, _PANELS_ACROSS = 530, 500, 3
_COLOURS = ("#1f5fa8", "#d98200", "#1b8a5a", "#a04fa8", "#111111", "#c2371f", "#3aa7c9", "#8a7a1b")


@dataclass(frozen=True, slots=True)
class Chart:
    title: str
    x_label: str
    y_label: str
    curves: Mapping[str, Sequence[Point]]  # a key is drawn if there are several
    marks: Mapping[str, Point] = field(default_factory=dict)


def _svg_name(path: Path | None) -> Path | None:
    if path and path.suffix.lower() != ".svg":
        raise InputError(f"The plot is drawn as SVG, so its name must end in .svg, unlike {path}.")
    return path


PlotOption = Annotated[
    Path | None, typer.Option(metavar="FILE.svg", callback=_svg_name, help="Also save the plot.")
]


def text_chart(chart: Chart) -> str:
    curves = dict(zip(_SYMBOLS, chart.curves.items(), strict=False))
    points = [(symbol, point) for symbol, (_, curve) in curves.items() for point in curve]
    points += [(name[0].upper(), point) for name, point in chart.marks.items()]
    grid = [[" "] * (_COLUMNS + 1) for _ in range(_ROWS + 1)]
    for symbol, (x, y) in points:
        grid[round((1 - y) * _ROWS)][round(x * _COLUMNS)] = symbol
    lines = [
        f"{f'{1 - number / _ROWS:.1f}' if number % 4 == 0 else '':>4} |{''.join(row)}".rstrip()
        for number, row in enumerate(grid)
    ]
    scale = "".join(f"{fifth / 5:<{_COLUMNS // 5}.1f}" for fifth in range(6)).rstrip()
    key = [f"{symbol} {name}" for symbol, (name, _) in curves.items() if len(curves) > 1]
    key += [f"{name[0].upper()} {name}" for name in chart.marks]
    axis = f"     +{'-' * (_COLUMNS + 1)}\n     {scale}  {chart.x_label}\n"
    return "\n".join((chart.y_label, *lines, axis, ", ".join(key)))


def save_charts(path: Path, charts: Sequence[Chart]) -> None:
    width = min(len(charts), _PANELS_ACROSS) * _PANEL_WIDTH
    height = -(-len(charts) // _PANELS_ACROSS) * _PANEL_HEIGHT
    size = f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size}>',
        '<rect width="100%" height="100%" fill="white"/>',
    ]
    for number, chart in enumerate(charts):
        row, column = divmod(number, _PANELS_ACROSS)
        parts.append(f'<g transform="translate({column * _PANEL_WIDTH} {row * _PANEL_HEIGHT})">')
        parts += *_axes(chart), *_data(chart), "</g>"
    try:
        path.write_text("\n".join((*parts, "</svg>\n")), encoding="utf-8", errors="replace")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error


def _axes(chart: Chart) -> list[str]:
    middle, bottom = _SIDE // 2, _TOP + _SIDE
    parts = [
        _label(_LEFT + middle, _TOP - 18, chart.title),
        _label(_LEFT + middle, bottom + 40, chart.x_label),
        f'<g transform="rotate(-90)">{_label(-_TOP - middle, 18, chart.y_label)}</g>',
    ]
    for fifth in range(6):
        (x, y), tick = _place((fifth / 5, fifth / 5)), f"{fifth / 5:.1f}"
        parts.append(f'<path d="M{x} {_TOP}v{_SIDE}M{_LEFT} {y}h{_SIDE}" stroke="#ddd"/>')
        parts += _label(x, bottom + 18, tick), _label(_LEFT - 8, y + 4, tick, "end")
    return parts


def _data(chart: Chart) -> list[str]:
    parts = []
    for number, (name, curve) in enumerate(chart.curves.items()):
        dashes = ' stroke-dasharray="5 3"' if number >= len(_COLOURS) else ""
        pen = f'fill="none" stroke="{_COLOURS[number % len(_COLOURS)]}" stroke-width="2"{dashes}'
        points = " ".join("{},{}".format(*_place(point)) for point in curve)
        parts.append(f'<polyline points="{points}" {pen}/>')
        if len(chart.curves) > 1:
            x, y = _LEFT + _SIDE - 30, _TOP + _SIDE - 18 * (len(chart.curves) - number)
            parts += f'<path d="M{x} {y}h22" {pen}/>', _label(x - 6, y + 4, name, "end")
    for name, point in chart.marks.items():
        x, y = _place(point)
        parts += f'<circle cx="{x}" cy="{y}" r="4" fill="#b3401a"/>', _label(x + 8, y - 4, name, "start")
    return parts


def _place(point: Point) -> tuple[int, int]:
    return round(_LEFT + point[0] * _SIDE), round(_TOP + (1 - point[1]) * _SIDE)


def _label(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(printable(text))}</text>'
