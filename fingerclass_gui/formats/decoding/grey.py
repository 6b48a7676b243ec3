"""From any mode of picture to 8-bit grey that keeps the ridges' contrast."""

import math

from PIL import Image, ImageChops, ImageOps, ImageStat

SAMPLE_PIXELS = 1_000_000  # contrast is judged on about this many
STEP = 3  # px: over this distance ridges change, and shading does not
CLEAR_GAIN = 1.5  # one colour replaces brightness where it has this many times the contrast


def to_grey(image: Image.Image, narrowed: bool = False) -> Image.Image:
    """`narrowed` says that only the high byte of each 16-bit sample was kept."""
    if image.mode.startswith(("I", "F")):
        import numpy as np

        from fingerclass_gui.formats.decoding.deep import eight_bits

        return Image.fromarray(eight_bits(np.asarray(image)))
    if image.mode == "LAB":
        return image.getchannel("L")
    grey = _without_alpha(image) if image.has_transparency_data else _without_colour(image)
    # With 12 bits in 16, the high byte reaches only 15.
    return ImageOps.autocontrast(grey) if narrowed and not any(grey.histogram()[64:]) else grey


def _without_alpha(image: Image.Image) -> Image.Image:
    if image.mode not in ("RGBA", "LA"):
        image = image.convert("RGBA")
    alpha = image.getchannel("A")
    paper = Image.new(image.mode[:-1], image.size, "white")
    paper.paste(image, mask=alpha)
    grey = _without_colour(paper)
    # White or pale ink vanishes on white paper, but its shape is still in the alpha channel.
    return ImageOps.invert(alpha) if _contrast(alpha) > CLEAR_GAIN * _contrast(grey) else grey


def _without_colour(image: Image.Image) -> Image.Image:
    if image.mode in ("1", "L"):
        return image.convert("L")
    colour = image if image.mode == "RGB" else image.convert("RGB")
    # Yellow ink is nearly as bright as paper, yet black in the blue channel.
    sample = _sample(colour)
    contrasts = [_contrast(channel) for channel in sample.split()]
    if max(contrasts) > CLEAR_GAIN * _contrast(sample.convert("L")):
        return colour.getchannel(contrasts.index(max(contrasts)))
    return colour.convert("L")


def _sample(image: Image.Image) -> Image.Image:
    """Some of the rows, whole, so that neighbours along a row stay neighbours."""
    stride = math.ceil(image.width * image.height / SAMPLE_PIXELS)
    size = image.width, math.ceil(image.height / stride)
    return image.resize(size, Image.Resampling.NEAREST) if stride > 1 else image


def _contrast(grey: Image.Image) -> float:
    sample = _sample(grey)
    return ImageStat.Stat(ImageChops.difference(sample, ImageChops.offset(sample, STEP, 0))).rms[0]
