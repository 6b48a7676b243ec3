"""Patterned grounds at 500 ppi, with or without a generated print on them."""

import cv2
import numpy as np

from tests.support.prints import synthetic

GROUNDS = ("scan lines", "halftone", "weave", "rules", "ruler", "grain", "text")
WORDS = "the seller hands over the goods named herein and the buyer shall then inspect them " * 4


def ground(kind, side=700):
    y, x = np.mgrid[:side, :side]
    noise = np.random.default_rng(0).standard_normal((side, side), np.float32)
    text = np.zeros((side, side), np.uint8)
    for line in range(side // 45):
        cv2.putText(text, WORDS[7 * (line % 12) :], (0, 45 * line + 30), 0, 1, 255, 2, cv2.LINE_AA)
    darkness = {
        "scan lines": 0.15 * (y % 2),
        "halftone": 0.3 * (np.cos((x + y) * 1.05) + np.cos((x - y) * 1.05) > 0.5),
        "weave": 0.08 * (2 + np.cos(x * 0.35) + np.cos(y * 0.35)),
        "rules": 0.5 * (y % 40 < 3),
        "ruler": 0.9 * ((x % 20 < 3) & (y > side - 90) | (y % 20 < 3) & (x < 90)),
        "grain": 0.2 + 0.5 * cv2.GaussianBlur(noise, (0, 0), 1.5, sigmaY=6),
        "text": 0.7 * text / 255,
    }[kind]
    return (235 * (1 - darkness) + 2 * noise).clip(0, 255).astype(np.uint8)


def on_ground(kind, side=700, code="LL-1"):
    """A faint print, 150 px from the top and the left."""
    pixels, print_ = ground(kind, side).astype(float), synthetic(code)
    pixels[150:662, 150:662] *= 1 - 0.45 * print_.mask * (1 - print_.pixels / 255)
    return pixels.astype(np.uint8)
