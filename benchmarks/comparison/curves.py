"""Seconds against items, for a terminal and as a picture. Both scales are logarithmic."""

from collections.abc import Mapping
from math import ceil, floor, log10

Curves = Mapping[str, Mapping[int, float]]

_BAR = 50
_LEFT, _TOP, _WIDTH, _HEIGHT = 60, 40, 420, 300
_COLOURS = ("#1f5fa8", "#b3401a")


def text_curves(curves: Curves) -> str:
    """Bars of the time for each item, which stay level or shrink while growth is linear."""
    longest = max(seconds / items for curve in curves.values() for items, seconds in curve.items())
    lines = []
    for name, curve in curves.items():
        lines.append(f"\nFirst poll, items within {name}")
        for items, seconds in curve.items():
            bar = "#" * round(_BAR * seconds / items / longest)
            lines.append(f"{items:>8,} items {seconds:>6.1f} s  {bar} {1000 * seconds / items:.2f} ms each")
    return "\n".join(lines)


def svg_curves(curves: Curves) -> str:
    points = [point for curve in curves.values() for point in curve.items()]
    across, up = (range(floor(log10(min(v))), ceil(log10(max(v))) + 1) for v in zip(*points, strict=True))

    def place(items: float, seconds: float) -> tuple[int, int]:
        x, y = (log10(items) - across[0]) / (len(across) - 1), (log10(seconds) - up[0]) / (len(up) - 1)
        return round(_LEFT + x * _WIDTH), round(_TOP + (1 - y) * _HEIGHT)

    def label(x: float, y: float, text: str, anchor: str = "middle", colour: str = "black") -> str:
        return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{colour}">{text}</text>'

    middle, bottom = _LEFT + _WIDTH // 2, _TOP + _HEIGHT
    parts = [
        '<rect width="100%" height="100%" fill="white"/>',
        label(middle, _TOP - 18, "First poll, searchable and grouped"),
        label(middle, bottom + 40, "Items"),
    ]
    for power in across:
        x, _ = place(10**power, 1)
        parts += f'<path d="M{x} {_TOP}v{_HEIGHT}" stroke="#ddd"/>', label(x, bottom + 18, f"{10**power:,}")
    for power in up:
        _, y = place(1, 10**power)
        parts.append(f'<path d="M{_LEFT} {y}h{_WIDTH}" stroke="#ddd"/>')
        parts.append(label(_LEFT - 8, y + 4, f"{10**power:g} s", "end"))
    for number, ((name, curve), colour) in enumerate(zip(curves.items(), _COLOURS, strict=True), start=1):
        placed = [place(*point) for point in curve.items()]
        line = " ".join(f"{x},{y}" for x, y in placed)
        parts.append(f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts += (f'<circle cx="{x}" cy="{y}" r="3" fill="{colour}"/>' for x, y in placed)
        parts.append(label(_LEFT + 10, _TOP + 20 * number, f"Within {name}", "start", colour))
    size = f'viewBox="0 0 {_LEFT + _WIDTH + 40} {bottom + 55}" font-family="sans-serif" font-size="13"'
    return "\n".join((f'<svg xmlns="http://www.w3.org/2000/svg" {size}>', *parts, "</svg>\n"))
