#!/usr/bin/env python3
"""Writes problems/capsule.stl: a blunt entry capsule of diameter 1, heat shield towards -x."""

import math
from itertools import pairwise
from pathlib import Path

Point = tuple[float, float, float]

AROUND = 48
SHIELD_RADIUS = 1.2
SHOULDER_RADIUS = 0.05
CONE_ANGLE = math.radians(33)
AFT_RADIUS = 0.12


def profile() -> list[tuple[float, float]]:
    """(x, radius) from the nose, over the shield and its shoulder, to the middle of the back."""
    tangent = math.asin((0.5 - SHOULDER_RADIUS) / (SHIELD_RADIUS - SHOULDER_RADIUS))
    shield = [tangent * n / 4 for n in range(5)]
    points = [(SHIELD_RADIUS * (1 - math.cos(a)), SHIELD_RADIUS * math.sin(a)) for a in shield]
    shoulder_x = SHIELD_RADIUS - (SHIELD_RADIUS - SHOULDER_RADIUS) * math.cos(tangent)
    for angle in ((tangent + math.pi / 2) / 2, math.pi / 2, math.pi / 2 + CONE_ANGLE):
        radius = 0.5 - SHOULDER_RADIUS * (1 - math.sin(angle))
        points.append((shoulder_x - SHOULDER_RADIUS * math.cos(angle), radius))
    x, radius = points[-1]
    back = x + (radius - AFT_RADIUS) / math.tan(CONE_ANGLE)
    return [*points, (back, AFT_RADIUS), (back, 0)]


def ring(x: float, radius: float) -> list[Point]:
    angles = [2 * math.pi * n / AROUND for n in range(AROUND)]
    return [(x, radius * math.cos(angle), radius * math.sin(angle)) for angle in angles]


def triangles() -> list[tuple[Point, Point, Point]]:
    rings = [ring(x, radius) for x, radius in profile()]
    found = []
    for front, back in pairwise(rings):
        for n in range(AROUND):
            found += [(front[n - 1], front[n], back[n]), (front[n - 1], back[n], back[n - 1])]
    return [triangle for triangle in found if len(set(triangle)) == 3]


def facet(triangle: tuple[Point, Point, Point]) -> str:
    """Readers take the normal from the order of the corners."""
    corners = [" ".join(f"{round(value, 5) + 0:g}" for value in point) for point in triangle]
    vertices = "".join(f"vertex {corner}\n" for corner in corners)
    return f"facet normal 0 0 0\nouter loop\n{vertices}endloop\nendfacet\n"


if __name__ == "__main__":
    facets = "".join(map(facet, triangles()))
    path = Path(__file__).resolve().parents[1] / "problems" / "capsule.stl"
    path.write_text(f"solid capsule\n{facets}endsolid capsule\n")
