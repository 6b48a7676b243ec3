"""Choosing the colour channel of an image in which its ridges show best."""

from dataclasses import replace

from fingerclass_gui.domain.prints import Channel, Pixels, Print
from fingerclass_gui.engine.ridges.spacing import ridge_spacing
from fingerclass_gui.engine.splitting.cutting import cut

CLEAR_GAIN = 1.5  # times the grey's evidence of ridges: the channels of a plain scan differ less
MIN_SUPPORT = 0.6  # of a ridge spacing: text, weave and grain have less


def in_best_channel(image: Print) -> Print:
    """A whole image in one channel, if that shows ridges far better than its grey does.

    A pattern that is printed in colour vanishes in the channel that its ink does not absorb.
    """
    if image.colours is None or image.stored.fingertips:
        return image
    best, most = image, max(MIN_SUPPORT, CLEAR_GAIN * _support(image.pixels))
    for channel in Channel:
        other = cut(image, replace(image.region, channel=channel))
        if (support := _support(other.pixels)) > most:
            best, most = other, support
    return best


def _support(pixels: Pixels) -> float:
    spacing = ridge_spacing(pixels)
    return spacing.support if spacing else 0.0
