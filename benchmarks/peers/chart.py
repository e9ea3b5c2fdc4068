"""Draws the output of `./dev bench peers --json FILE` as SVG: chart.py FILE > docs/speed.svg"""

import json
import statistics
import sys
from html import escape
from pathlib import Path
from typing import Any

LABELS, BARS, ROW, TOP = 270, 400, 24, 44


def leads(timings: list[dict[str, Any]]) -> dict[str, tuple[float, str]]:
    """For each case, the fastest peer's time over ours, and that peer."""
    cases: dict[str, dict[str, float]] = {}
    for timing in timings:
        case = cases.setdefault(f"{timing['data']}: {timing['job']}", {})
        if timing["agrees"]:
            case[timing["library"]] = statistics.median(timing["seconds"])
    found = {}
    for name, seconds in cases.items():
        ours = seconds.pop("nearkin")
        peer = min(seconds, key=seconds.__getitem__)
        found[name] = seconds[peer] / ours, peer
    return found


def draw(report: dict[str, Any]) -> str:
    rows = leads(report["timings"])
    unit = BARS / max(ratio for ratio, _ in rows.values())
    bottom = TOP + ROW * len(rows)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{LABELS + BARS + 190}"'
        f' height="{bottom + 28}" font-family="sans-serif" font-size="13">',
        '<rect width="100%" height="100%" fill="white"/>',
        '<text x="12" y="24" font-weight="bold">Times as fast as the fastest peer'
        f" ({escape(report['machine'])})</text>",
    ]
    for row, (name, (ratio, peer)) in enumerate(rows.items()):
        y, width = TOP + ROW * row, ratio * unit
        parts += [
            f'<text x="{LABELS - 8}" y="{y + 14}" text-anchor="end">{escape(name)}</text>',
            f'<rect x="{LABELS}" y="{y}" width="{width:.0f}" height="18" fill="#3b6fb6"/>',
            f'<text x="{LABELS + width + 6:.0f}" y="{y + 14}">{ratio:.1f}x {escape(peer)}</text>',
        ]
    level = f"{LABELS + unit:.0f}"
    parts += [
        f'<path d="M{level} {TOP - 4}V{bottom}" stroke="#c33" stroke-dasharray="3"/>',
        f'<text x="{level}" y="{bottom + 16}" text-anchor="middle" fill="#c33">the peer</text>',
        "</svg>",
    ]
    return "\n".join(parts)


if __name__ == "__main__":
    print(draw(json.loads(Path(sys.argv[1]).read_text())))
