"""The formats that are read and those that are refused, and telling them by their first bytes.

To add a format that Pillow reads, add a row to `IMAGE_TYPES`. Folders, file dialogs, messages and
the decoder all follow that table.
"""

import re
from typing import NamedTuple

NIST, ISO, TIFF, WSQ = "ANSI/NIST", "ISO 19794-4", "TIFF", "WSQ"
SIGNATURE_BYTES = 1024  # bytes that are enough to tell


class FileType(NamedTuple):
    """How a format's files start, as a regular expression, and how their names end.

    Pillow reads it as `pillow_format`, with its `PIL.<plugin>ImagePlugin`. If it is `animated`,
    each frame is an image: not so for a JPEG, whose further pictures are previews and depth maps.
    """

    signature: bytes
    suffixes: str
    plugin: str = ""
    pillow_format: str = ""
    animated: bool = False


IMAGE_TYPES = {
    WSQ: FileType(rb"\xff\xa0\xff[\xa2-\xa8]", ".wsq"),
    "PNG": FileType(rb"\x89PNG", ".png", "Png", "PNG", animated=True),
    TIFF: FileType(rb"II[*+]\0|MM\0[*+]", ".tif .tiff", "Tiff", "TIFF"),
    "JPEG": FileType(rb"\xff\xd8\xff", ".jpg .jpeg", "Jpeg", "JPEG"),
    "JPEG 2000": FileType(rb"\0\0\0\x0cjP  |\xff\x4f\xff\x51", ".jp2 .j2k", "Jpeg2K", "JPEG2000"),
    "BMP": FileType(rb"BM....\0\0\0\0", ".bmp", "Bmp", "BMP"),
    "PGM": FileType(rb"P[1-6]\s+[#\d]", ".pgm", "Ppm", "PPM"),
    "GIF": FileType(rb"GIF8[79]a", ".gif", "Gif", "GIF", animated=True),
    "WebP": FileType(rb"RIFF....WEBP", ".webp", "WebP", "WEBP", animated=True),
}
_FILE_TYPES = {
    NIST: FileType(rb"0?1\.0*1:\d+\x1d", ".an2 .an2k .eft .ebts .nist .lff .lffs .lfis"),
    ISO: FileType(rb"FIR\0", ".fir"),
    **IMAGE_TYPES,
}
IMAGE_SUFFIXES = tuple(suffix for one in _FILE_TYPES.values() for suffix in one.suffixes.split())
FORMAT_NAMES = " or ".join(", ".join(_FILE_TYPES).rsplit(", ", 1))

# Files with these endings are taken from folders, so as to be refused aloud and not passed over.
UNSUPPORTED_SUFFIXES = (".heic", ".heif", ".avif", ".jxl", ".psd", ".dcm")
# What people bring that is not read: how it starts, and the sentence that refuses it.
_AS_PICTURE = "which is not read. Save it as PNG or TIFF."
_UNSUPPORTED = {
    rb"%PDF-": f"This is a PDF document, {_AS_PICTURE}",
    rb"....ftyp(hei[cxms]|hevc|mif1|avi[fs])": f"This is a HEIF or AVIF picture, {_AS_PICTURE}",
    rb"8BPS": f"This is a Photoshop document, {_AS_PICTURE}",
    rb"\xff\x0a|\0\0\0\x0cJXL ": f"This is a JPEG XL picture, {_AS_PICTURE}",
    rb".{128}DICM": f"This is a DICOM image, {_AS_PICTURE}",
    rb"288\0{5}": f"This is a NIST IHead image, {_AS_PICTURE}",
    rb"FMR\0": "This is an ISO 19794-2 or INCITS 378 minutiae record, which holds no image.",
    rb"FAC\0|IIR\0": "This is an ISO 19794 face or iris record, which holds no finger image.",
    rb"PK\x03\x04": "This is a ZIP archive. Unpack it first.",
    rb".*<[\w:]*NISTBiometricInformationExchangePackage": (
        "This is ANSI/NIST in XML, which is not read. Export it in the traditional encoding."
    ),
}


def image_format(data: bytes) -> str | None:
    """The name of the image format that `data` starts as."""
    return _first(IMAGE_TYPES, data)


def file_format(data: bytes) -> str | None:
    """The name of the image format or container that `data` starts as."""
    return _first(_FILE_TYPES, data)


def why_unsupported(data: bytes) -> str:
    """The sentence that refuses a file of no format that is read. It names the format if it can."""
    head = data[:SIGNATURE_BYTES]
    named = (why for start, why in _UNSUPPORTED.items() if re.match(start, head, re.S))
    return next(named, f"This is not a readable {FORMAT_NAMES} file.")


def _first(types: dict[str, FileType], data: bytes) -> str | None:
    head = data[:SIGNATURE_BYTES]
    return next((name for name, one in types.items() if re.match(one.signature, head, re.S)), None)
