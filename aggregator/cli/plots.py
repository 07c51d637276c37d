"""Precision against recall, for a terminal and as a picture."""

from collections.abc import Mapping, Sequence
from html import escape

from aggregator.grouping.quality import Quality

_COLUMNS, _ROWS = 60, 20
_LEFT, _TOP, _SIDE = 60, 40, 400


def text_plot(curve: Sequence[Quality], marks: Mapping[str, Quality]) -> str:
    grid = [[" "] * (_COLUMNS + 1) for _ in range(_ROWS + 1)]
    points = [*(("*", at) for at in curve), *((name[0].upper(), at) for name, at in marks.items())]
    for symbol, at in points:
        grid[round((1 - at.precision) * _ROWS)][round(at.recall * _COLUMNS)] = symbol
    lines = [
        f"{f'{1 - number / _ROWS:.1f}' if number % 4 == 0 else '':>4} |{''.join(row)}".rstrip()
        for number, row in enumerate(grid)
    ]
    scale = "".join(f"{fifth / 5:<{_COLUMNS // 5}.1f}" for fifth in range(6)).rstrip()
    key = ", ".join(f"{name[0].upper()} {name}" for name in marks)
    return "\n".join(("Precision", *lines, f"     +{'-' * (_COLUMNS + 1)}", f"     {scale}  Recall", "", key))


def svg_plot(title: str, curve: Sequence[Quality], marks: Mapping[str, Quality]) -> str:
    def place(recall: float, precision: float) -> tuple[int, int]:
        return round(_LEFT + recall * _SIDE), round(_TOP + (1 - precision) * _SIDE)

    def label(x: float, y: float, text: str, anchor: str = "middle") -> str:
        return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(text)}</text>'

    middle, bottom = _SIDE // 2, _TOP + _SIDE
    parts = [
        '<rect width="100%" height="100%" fill="white"/>',
        label(_LEFT + middle, _TOP - 18, title),
        label(_LEFT + middle, bottom + 40, "Recall"),
        f'<g transform="rotate(-90)">{label(-_TOP - middle, 18, "Precision")}</g>',
    ]
    for fifth in range(6):
        x, y = place(fifth / 5, fifth / 5)
        parts.append(f'<path d="M{x} {_TOP}v{_SIDE}M{_LEFT} {y}h{_SIDE}" stroke="#ddd"/>')
        parts += label(x, bottom + 18, f"{fifth / 5:.1f}"), label(_LEFT - 8, y + 4, f"{fifth / 5:.1f}", "end")
    points = " ".join("{},{}".format(*place(at.recall, at.precision)) for at in curve)
    parts.append(f'<polyline points="{points}" fill="none" stroke="#1f5fa8" stroke-width="2"/>')
    for name, at in marks.items():
        x, y = place(at.recall, at.precision)
        parts += f'<circle cx="{x}" cy="{y}" r="4" fill="#b3401a"/>', label(x + 8, y - 4, name, "start")
    size = f'viewBox="0 0 {_LEFT + _SIDE + 70} {bottom + 55}" font-family="sans-serif" font-size="13"'
    return "\n".join((f'<svg xmlns="http://www.w3.org/2000/svg" {size}>', *parts, "</svg>\n"))
