"""The README's chart. It brings its own background, so it reads on light and dark pages."""

from bench.delay.rig import Name
from bench.delay.talk import Turn, median, percentile

_WIDTH, _LEFT, _LONGEST_BAR, _ROW = 720, 96, 490, 30
_STYLE = """
text { font: 14px system-ui, sans-serif; fill: #1f2328 }
.heading { font-weight: 600 } .note { font-size: 12px; fill: #59636e }
.card { fill: #fff; stroke: #d1d9e0 } .tail { stroke: #59636e; fill: none }
.Oboete { fill: #c8452d } .Pipecat { fill: #8c959f }
@media (prefers-color-scheme: dark) {
  text { fill: #f0f6fc } .note { fill: #9198a1 } .tail { stroke: #9198a1 }
  .card { fill: #0d1117; stroke: #3d444d } .Oboete { fill: #f0795f } .Pipecat { fill: #656c76 }
}
"""
_TITLE = "From the end of your speech to the first sound of the reply"


def draw(compared: dict[str, dict[Name, list[Turn]]], cores: int) -> str:
    """One bar for each Whisper model and server, as SVG."""
    series = [turns for sides in compared.values() for turns in sides.values()]
    scale = _LONGEST_BAR / max(percentile(turns, 95) for turns in series)
    y = 32
    shapes = [f'<text class="heading" x="20" y="{y}" style="font-size: 17px">{_TITLE}</text>']
    for whisper, sides in compared.items():
        y += _ROW + 8
        shapes.append(f'<text class="heading" x="20" y="{y}">Whisper {whisper}</text>')
        for name, turns in sides.items():
            y += _ROW
            shapes.append(_bar(name, turns, y, scale))
    y += _ROW + 4
    shapes.append(
        f'<text class="note" x="20" y="{y}">Bars: median of {len(series[0])} turns. Lines: 95th '
        f"percentile. Same models and clips, {cores} CPU cores. Shorter is better.</text>"
    )
    height = y + 20
    return "\n".join(
        (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}" '
            f'width="{_WIDTH}" role="img">',
            f"<title>{_TITLE}</title><style>{_STYLE}</style>",
            f'<rect class="card" x=".5" y=".5" width="{_WIDTH - 1}" height="{height - 1}" rx="8"/>',
            *shapes,
            "</svg>\n",
        )
    )


def _bar(name: Name, turns: list[Turn], y: int, scale: float) -> str:
    width, tail = round(median(turns) * scale), round(percentile(turns, 95) * scale)
    return (
        f'<text x="20" y="{y}">{name}</text>'
        f'<rect class="{name}" x="{_LEFT}" y="{y - 16}" width="{width}" height="22" rx="3"/>'
        f'<path class="tail" d="M{_LEFT + width} {y - 5}H{_LEFT + tail}m0 -5v10"/>'
        f'<text x="{_LEFT + tail + 10}" y="{y}">median {median(turns):.2f} s</text>'
    )
