"""Seeded photographs of fingers, prints that could be taken for one, and coloured prints, as RGB.

Each is made from the grey pixels of prints at 500 ppi, upright and with dark ridges.
"""

import io

import cv2
import numpy as np
from PIL import Image

SKINS = {
    "pale": (238, 200, 188),
    "pink": (218, 152, 138),
    "olive": (196, 158, 116),
    "brown": (150, 102, 72),
    "dark": (88, 58, 44),
}
GROUNDS = ("plain", "white", "black", "cloth", "wood", "clutter")
# The ground's colour, the ridges' colour, and how much of the ground they hide.
LOOK_ALIKES = {
    "ink on brown paper": ((172, 128, 88), (25, 22, 25), 0.9),
    "faint ink on pink paper": ((232, 170, 165), (60, 45, 50), 0.2),
    "ink on red paper": ((196, 52, 44), (25, 22, 25), 0.8),
    "faint ink on manila": ((226, 192, 140), (50, 40, 35), 0.3),
    "white powder on brown paper": ((128, 84, 58), (240, 232, 225), 0.5),
    "copper powder on black": ((22, 20, 22), (220, 140, 96), 0.9),
    "ninhydrin": ((240, 228, 220), (160, 62, 124), 0.7),
    "sepia": ((236, 218, 188), (120, 74, 44), 1.0),
    "blood": ((240, 240, 238), (150, 72, 56), 1.0),
    "pencil grey": ((205, 205, 205), (90, 90, 90), 0.4),
}
PRINTING_INKS = (
    (0, 170, 230),
    (230, 0, 130),
    (255, 235, 0),
    (220, 40, 40),
    (30, 140, 60),
    (40, 40, 40),
)
SETTINGS = ("page", "joints", "card", "stick", "pipe")


def photograph(prints, seed=0, skin="pink", ground="plain", turn=0, zoom=1.0, grey=False):
    """Fingers side by side that would leave these prints, turned anticlockwise by `turn`."""
    rng = np.random.default_rng(seed)
    radius, pitch = rng.uniform(170, 215), rng.choice([2.02, 2.5])
    width = round(radius * (pitch * len(prints) + rng.uniform(0.7, 3)))
    height = round(radius * rng.uniform(3.9, 6))
    side = round(np.hypot(width, height))
    y, x = np.mgrid[:side, :side].astype(np.float32) - side / 2
    scene, light = _ground(ground, side, rng), rng.uniform(-0.45, 0.45)
    for number, pixels in enumerate(prints):
        across = (number - (len(prints) - 1) / 2) * pitch * radius
        down = -height / 2 + radius * rng.uniform(1.7, 2.1)
        u, v = (x - across) / radius, (y - down) / radius
        out = _outline(u, v, rng)
        cover = _blur((out < 1).astype(np.float32), rng.uniform(1, 4))
        shadow = np.roll(_blur(cover, 25), (20, round(-90 * light)), (0, 1))
        scene *= 1 - rng.uniform(0, 0.35) * shadow[..., None]
        ink = _placed(pixels[:, ::-1], x - across, y - down - 0.1 * radius)
        facing = np.sqrt(np.clip(1 - out**2, 0, 1))
        ambient = rng.uniform(0.45, 0.75)
        lit = ambient + (1 - ambient) * np.clip(facing + light * np.clip(u, -1, 1), 0, 1.1)
        lit *= 1 + rng.choice([-1, 1]) * rng.uniform(0.1, 0.24) * (ink - _blur(ink, 12))
        lit *= 1 - 0.25 * np.exp(-(((v - 1.55) / 0.03) ** 2))  # the crease of the joint
        blotches = 1 + 0.02 * _noise(side, 60, rng, 3)
        gloss = rng.uniform(0, 30) * np.exp(-((u - light) ** 2 + v**2) / 0.15)
        finger = lit[..., None] * blotches * np.float32(SKINS[skin]) + gloss[..., None]
        scene += cover[..., None] * (finger - scene)
    scene *= rng.uniform(0.75, 1.05) * rng.uniform(0.95, 1.05, 3).astype(np.float32)
    size = (height, width) if 45 < turn % 180 < 135 else (width, height)
    return _taken(scene, size, turn, zoom, grey, rng)


def look_alike(pixels, kind, setting="page", seed=0, turn=0):
    """A print, which is no mirror image, in the colours of `LOOK_ALIKES` and one of `SETTINGS`.

    It lies on a page; with its joints, which run off the page; on a card on a desk; on the round
    end of a flat stick; or on a pipe, which is shaded as a finger is.
    """
    rng = np.random.default_rng(seed)
    paper, colour, opacity = LOOK_ALIKES[kind]
    size, side = (rng.integers(600, 900), rng.integers(760, 1000)), 1350
    y, x = np.mgrid[:side, :side].astype(np.float32) - side / 2
    u, v = x / 200, (y + 60) / 200
    ink, out = _placed(pixels, x, y + 40), _outline(u, v, rng)
    if setting == "joints":
        ink = np.where(v > 1.1, 0.5 + 0.5 * np.sin(y / 1.5 + 2 * _noise(side, 70, rng)), ink)
    ink = ink + (1 - ink) * rng.uniform(0, 0.45)  # smudged
    touched = out < 1 if setting == "joints" else np.hypot(u / 0.95, v / 1.2) < 1
    ink *= opacity * _blur(touched.astype(np.float32), rng.uniform(1, 12))
    scene = np.float32(paper) * (1 + 0.015 * _noise(side, 3, rng)[..., None])
    scene += ink[..., None] * (np.float32(colour) - scene)
    if setting == "pipe":
        scene *= (0.55 + 0.45 * np.sqrt(np.clip(1 - (u / 1.1) ** 2, 0, 1)))[..., None]
    held = {"card": (abs(u) < 1.2) & (v > -1.4), "stick": out < 1.1, "pipe": abs(u) < 1.1}
    if setting in held:
        scene = np.where(held[setting][..., None], scene, _ground("cloth", side, rng))
    return _taken(scene, size, turn, 1.0, kind == "pencil grey", rng)


def overprinted(pixels, seed=0, colour=(150, 50, 130), glows=False):
    """A faint print of a `colour` on paper that has type or waves printed in up to two others.

    One that `glows` adds its light to a dim page, as fluorescent powder does.
    """
    rng = np.random.default_rng(seed)
    height, width = pixels.shape
    scene = np.full((height, width, 3), rng.uniform(215, 250, 3), np.float32)
    for _ in range(rng.integers(1, 3)):
        pattern, size = np.zeros((height, width), np.uint8), rng.uniform(1.2, 3)
        x, typed = np.arange(width), rng.random() < 0.5
        for y in range(0, height + 40, round((32 if typed else 10) * size)):
            if typed:
                text = "".join(rng.choice(list("abcdefgh RSTMN 1234"), 30))
                cv2.putText(pattern, text, (0, y), cv2.FONT_HERSHEY_SIMPLEX, size, 255, 4)
            else:
                wave = np.column_stack([x, y + 25 * np.sin(x / (25 * size) + y / 90)])
                cv2.polylines(pattern, [wave.astype(np.int32)], False, 255, 3)
        absorbed = 1 - np.float32(rng.choice(PRINTING_INKS)) / 255
        scene *= 1 - _blur(pattern, 1)[..., None] / 255 * rng.uniform(0.5, 1) * absorbed
    ink = _ink(pixels)[..., None] * rng.uniform(0.25, 0.6)
    scene = (
        0.4 * scene + ink * colour if glows else scene * (1 - ink * (1 - np.divide(colour, 255)))
    )
    return np.clip(scene + rng.normal(0, 2, scene.shape), 0, 255).astype(np.uint8)


def png(pixels):
    """The bytes of a PNG file with no resolution."""
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG", compress_level=1)
    return file.getvalue()


def _outline(u, v, rng):
    """1 on a finger's edge and less inside, for places in radii from the middle of its tip."""
    power, length, taper = rng.uniform(1.8, 2.5), rng.uniform(1, 1.35), rng.uniform(0, 0.05)
    across = (u + rng.uniform(-0.008, 0.008) * v**2) / (1 + taper * np.maximum(v, 0))
    return (abs(across) ** power + (np.maximum(-v, 0) / length) ** power) ** (1 / power)


def _ink(pixels):
    low, high = np.percentile(pixels, (3, 90))
    return np.clip((high - pixels) / (high - low), 0, 1).astype(np.float32)


def _placed(pixels, x, y):
    """A print's ink from 0 to 1, with its middle where `x` and `y` are 0."""
    ink = _ink(pixels)
    maps = np.float32(x + ink.shape[1] / 2), np.float32(y + ink.shape[0] / 2)
    return cv2.remap(ink, *maps, cv2.INTER_LINEAR)


def _ground(kind, side, rng):
    colours = {"white": (240, 240, 236), "black": (16, 16, 18), "wood": (176, 124, 84)}
    scene = np.full((side, side, 3), colours.get(kind, rng.uniform(30, 200, 3)), np.float32)
    y, x = np.mgrid[:side, :side].astype(np.float32)
    angle = rng.uniform(0, np.pi)
    along = x * float(np.cos(angle)) + y * float(np.sin(angle))
    if kind == "cloth":
        scene *= 1 + 0.1 * np.sin(along / rng.uniform(1.3, 3))[..., None]
    if kind == "wood":
        grain = np.sin(along / rng.uniform(3, 9) + 3 * _noise(side, 250, rng))
        scene *= (1 + 0.1 * grain + 0.05 * _noise(side, 120, rng))[..., None]
    for _ in range(60 if kind == "clutter" else 0):
        at, to = rng.integers(0, side, (2, 2)).tolist()
        colour = rng.uniform(10, 245, 3).tolist()
        if rng.random() < 0.5:
            cv2.line(scene, at, to, colour, int(rng.integers(4, 90)))
        else:
            cv2.circle(scene, at, int(rng.integers(20, 160)), colour, cv2.FILLED)
    return _blur(scene, rng.uniform(1, 8)) if kind == "clutter" else scene


def _taken(scene, size, turn, zoom, grey, rng):
    """The middle of a scene, with a camera's noise and compression."""
    size = [round(side * zoom) for side in size]
    matrix = cv2.getRotationMatrix2D((len(scene) / 2,) * 2, turn, zoom)
    matrix[:, 2] += np.divide(size, 2) - len(scene) / 2
    seen = cv2.warpAffine(_blur(scene, 0.6 / min(zoom, 1)), matrix, size)
    seen += rng.uniform(0.5, 2.5) * rng.standard_normal(seen.shape, np.float32)
    image, file = Image.fromarray(np.clip(seen, 0, 255).astype(np.uint8)), io.BytesIO()
    image.convert("L" if grey else "RGB").save(file, "JPEG", quality=88)
    return np.asarray(Image.open(file).convert("RGB"))


def _noise(side, grain, rng, channels=1):
    coarse = rng.standard_normal((side // grain + 2, side // grain + 2, channels), np.float32)
    return cv2.resize(coarse, (side, side), interpolation=cv2.INTER_CUBIC)


def _blur(values, sigma):
    return cv2.stackBlur(values, (2 * round(2 * sigma) + 1,) * 2)
