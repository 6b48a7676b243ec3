"""Writing ordinary picture files."""

import io

from PIL import Image

from fingerclass_gui.domain.prints import Pixels


def encode(pixels: Pixels, kind: str, **options: object) -> bytes:
    """A picture file's content, with no metadata but what `options` give."""
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, kind, **options)
    return buffer.getvalue()
