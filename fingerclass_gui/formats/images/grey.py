"""From colour, transparency or more than 8 bits to 8-bit grey that keeps the ridges' contrast.

NumPy is imported late, so that the decoder process starts without it.
"""

import math
from typing import TYPE_CHECKING, Any

from PIL import Image, ImageChops, ImageOps, ImageStat

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from fingerclass_gui.domain.prints import Pixels

SAMPLE_PIXELS = 1_000_000  # contrast is judged on about this many
STEP = 3  # px: over this distance ridges change, and shading does not
CLEAR_GAIN = 1.5  # one colour replaces brightness where it has this many times the contrast
OUTLIER_PERCENT = 0.01  # at either end, such as a sensor's hot pixels
MIN_RANGE_USED = 0.4  # of the range of its bits: an image that uses less is stretched
MAX_COLOUR_PIXELS = 65_000_000  # a larger image is kept in grey alone, to spare memory
MIN_TINT = 3  # levels between two channels: less is the rounding of a grey image
BAND_ROWS = 256  # converted at once
_COLOURED = ("RGB", "RGBA", "RGBX", "P", "PA", "CMYK", "YCbCr")  # Pillow's modes


def to_grey(image: Image.Image, narrowed: bool = False) -> Image.Image:
    """The image in grey. `narrowed` says that only the high byte of 16-bit samples was kept."""
    if image.mode.startswith(("I", "F")):
        import numpy as np

        return Image.fromarray(to_eight_bits(np.asarray(image)))
    if image.mode == "LAB":
        return image.getchannel("L")
    grey = _without_alpha(image) if image.has_transparency_data else _without_colour(image)
    # With 12 bits in 16, the high byte reaches only 15.
    return ImageOps.autocontrast(grey) if narrowed and not any(grey.histogram()[64:]) else grey


def to_colours(image: Image.Image) -> Image.Image | None:
    """The image in RGB, on white. None if it is grey in all but name, or too large."""
    if image.mode not in _COLOURED or image.width * image.height > MAX_COLOUR_PIXELS:
        return None
    colours = _on_white(image.convert("RGBA")) if image.has_transparency_data else image
    colours = colours if colours.mode == "RGB" else colours.convert("RGB")
    red, *others = _sample(colours).split()
    tinted = (any(ImageChops.difference(red, other).histogram()[MIN_TINT:]) for other in others)
    return colours if any(tinted) else None


def to_eight_bits(levels: "NDArray[Any]") -> "Pixels":
    """The top 8 of the bits in use, which undoes a plain widening, or else a linear stretch.

    Deep images seldom say how many of their bits are used.
    """
    import numpy as np

    def finite(part: "NDArray[Any]") -> "NDArray[np.float64]":
        return np.nan_to_num(part.astype(np.float64), posinf=0, neginf=0)

    sample = finite(levels[:: max(1, levels.size // SAMPLE_PIXELS)])
    low, high = np.percentile(sample, (OUTLIER_PERCENT, 100 - OUTLIER_PERCENT)).tolist()
    full = 2 ** int(max(high, 0)).bit_length()
    whole = levels.dtype.kind in "ui" and low >= 0 and full >= 256
    if whole and high - low >= MIN_RANGE_USED * full:
        origin, gain = 0.0, 256 / full
    else:
        gain = 255 / (high - low or 1)
        origin = low - 0.5 / gain
    pixels = np.empty(levels.shape, np.uint8)
    for top in range(0, len(levels), BAND_ROWS):
        band = (finite(levels[top : top + BAND_ROWS]) - origin) * gain
        pixels[top : top + BAND_ROWS] = np.clip(band, 0, 255)
    return pixels


def _without_alpha(image: Image.Image) -> Image.Image:
    if image.mode not in ("RGBA", "LA"):
        image = image.convert("RGBA")
    alpha, grey = image.getchannel("A"), _without_colour(_on_white(image))
    # White or pale ink vanishes on white paper, but its shape is still in the alpha channel.
    return ImageOps.invert(alpha) if _contrast(alpha) > CLEAR_GAIN * _contrast(grey) else grey


def _on_white(image: Image.Image) -> Image.Image:
    paper = Image.new(image.mode[:-1], image.size, "white")
    paper.paste(image, mask=image.getchannel("A"))
    return paper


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
