"""Generated fingers with several impressions each."""

import numpy as np
from PIL import Image

from tests.support.prints import synthetic

FINGERS = {"101": "LL-1", "102": "CT-1", "103": "RL-1"}


def impression(path, code, number=1):
    """The finger's middle, turned and moved by an amount that `number` picks."""
    path.parent.mkdir(parents=True, exist_ok=True)
    turned = Image.fromarray(synthetic(code).pixels).rotate(4 * number, Image.Resampling.BICUBIC)
    left = 70 + 6 * number
    turned.crop((left, 90, left + 340, 440)).save(path, dpi=(500, 500), compress_level=1)
    return path


def named_folder(folder, impressions=3):
    for finger, code in FINGERS.items():
        for number in range(1, impressions + 1):
            impression(folder / f"{finger}_{number}.png", code, number)
    return folder


def untagged(path, code, number=1, ppi=680):
    """An impression that is read as 500 ppi, though it has another resolution."""
    with Image.open(impression(path, code, number)) as image:
        scaled = image.resize([round(side * ppi / 500) for side in image.size])
    Image.fromarray(np.asarray(scaled)).save(path)
    return path
