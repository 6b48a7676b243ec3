"""Comparing a probe with templates."""

import numpy as np

from fingerclass_gui.domain.search import Match
from fingerclass_gui.engine.grid import Real
from fingerclass_gui.search.shelf import Rows, Shelf
from fingerclass_gui.search.template import FULL, Template

THRESHOLD = 20.0
K = 20


def _run(probe: Template, shelf: Shelf, rows: Rows):  # type: ignore[no-untyped-def]
    tray, mine = shelf.tray(rows, K), probe.points
    alike = tray.descriptors @ (mine["descriptor"].T / np.float32(FULL**2))
    partner, value = alike.argmax(axis=2), alike.max(axis=2).clip(0)
    top = np.argpartition(-value, K - 1)[:, :K]
    value, partner, g, gw = (
        np.take_along_axis(a, top, 1) for a in (value, partner, tray.places, tray.ways)
    )
    p, turn = mine["place"][partner], gw * mine["way"][partner].conj()
    dp, dg = p[:, None] - p[:, :, None], g[:, None] - g[:, :, None]
    off = np.abs(dp * turn[:, :, None] - dg) / (10 + 0.2 * np.abs(dp))
    fits = (
        (1 - off * off).clip(0)
        * (dp != 0)
        * (1 - np.abs(turn[:, None] - turn[:, :, None]) * 1.8).clip(0)
    )
    fits = fits * fits.transpose(0, 2, 1) * value[:, None]
    support = (fits @ fits.sum(axis=2)[..., None])[..., 0] * value
    return 10 * np.cbrt(support.sum(axis=1)), partner, top, support, turn


def scores(probe: Template, shelf: Shelf, rows: Rows) -> Real:
    result = np.zeros(len(rows), np.float32)
    for start in range(0, len(rows) * bool(len(probe.points)), 64):
        result[start : start + 64] = _run(probe, shelf, rows[start : start + 64])[0]
    return result


def match(probe: Template, other: Template) -> Match:
    if not len(probe.points):
        return Match(0.0, (), 0.0)
    score, partner, top, support, turn = (a[0] for a in _run(probe, Shelf([other]), np.arange(1)))
    good = support > 0.15 * support.max()
    pairs = tuple(dict(zip(partner[good].tolist(), top[good].tolist(), strict=True)).items())
    return Match(float(score), pairs, -float(np.angle((turn * support).sum(), deg=True)))
