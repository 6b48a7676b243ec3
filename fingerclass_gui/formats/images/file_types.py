"""Telling a file's format by its first bytes."""

import re

NIST, ISO, TIFF, WSQ = "ANSI/NIST", "ISO 19794-4", "TIFF", "WSQ"
SIGNATURE_BYTES = 1024  # bytes that are enough to tell

_PICTURES = {
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff",
    "JPEG 2000": rb"\0\0\0\x0cjP  |\xff\x4f\xff\x51",
    WSQ: rb"\xff\xa0\xff[\xa2-\xa8]",
    TIFF: rb"II[*+]\0|MM\0[*+]",
    "BMP": rb"BM....\0\0\0\0",
    "PGM": rb"P[1-6]\s+[#\d]",
    "GIF": rb"GIF8[79]a",
    "WebP": rb"RIFF....WEBP",
}
_CONTAINERS = {NIST: rb"0?1\.0*1:\d+\x1d", ISO: rb"FIR\0"}
# What people bring that is not read: how it starts, and the sentence that refuses it.
_AS_PICTURE = "which is not read. Save it as PNG or TIFF."
_FOREIGN = {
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
    return _first(_PICTURES, data)


def file_format(data: bytes) -> str | None:
    """The name of the image format or container that `data` starts as."""
    return _first(_CONTAINERS, data) or image_format(data)


def why_unsupported(data: bytes) -> str | None:
    """A sentence that names the format, if it is a known one that is not read."""
    head = data[:SIGNATURE_BYTES]
    return next((why for start, why in _FOREIGN.items() if re.match(start, head, re.S)), None)


def _first(formats: dict[str, bytes], data: bytes) -> str | None:
    head = data[:SIGNATURE_BYTES]
    return next((name for name, start in formats.items() if re.match(start, head, re.S)), None)
