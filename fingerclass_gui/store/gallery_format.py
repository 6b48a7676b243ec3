"""A gallery's tables, and a print's record in them."""

import json

from fingerclass_gui.domain.gallery import Enrolled, Finger
from fingerclass_gui.domain.prints import PpiSource
from fingerclass_gui.store.schema import HISTORY, Format, append_only

SUFFIX = ".fpgallery"
# A row is appended or blanked, and never deleted or grown. SQLite would otherwise move its
# neighbours between pages, and even with secure_delete can leave copies of them behind.
TABLES = ("prints", "pixels", "templates")
_ONLY_BLANKED = "".join(
    f"""CREATE TRIGGER {table}_no_delete BEFORE DELETE ON {table}
        BEGIN SELECT RAISE(ABORT, 'a row may only be blanked'); END;
        CREATE TRIGGER {table}_no_update BEFORE UPDATE ON {table} WHEN new.data IS NOT NULL
        BEGIN SELECT RAISE(ABORT, 'a row may only be blanked'); END;"""
    for table in TABLES
)

GALLERY = Format(
    "gallery",
    SUFFIX,
    b"FgGa",
    [
        f"""
        {HISTORY};
        CREATE TABLE prints (print INTEGER PRIMARY KEY, data BLOB);
        CREATE TABLE pixels (print INTEGER PRIMARY KEY, data BLOB);
        CREATE TABLE templates (print INTEGER NOT NULL, version TEXT, crc INTEGER, data BLOB);
        CREATE INDEX templates_by_print ON templates (print, version);
        {append_only("history", "history")}
        {_ONLY_BLANKED}
        """
    ],
    erases=True,
)
is_gallery = GALLERY.fits


def from_print(print_: Enrolled) -> bytes:
    finger = print_.finger
    record = {
        "finger": [finger.subject, finger.position, finger.name],
        "original": [print_.file, print_.index, print_.sha256],
        "scale": [print_.ppi, print_.ppi_source],
        "pixels": print_.pixel_hash,
    }
    return json.dumps(record).encode()


def to_print(id_: int, data: bytes) -> Enrolled:
    record = json.loads(data.decode())
    (file, index, sha256), (ppi, source) = record["original"], record["scale"]
    finger = Finger(*record["finger"])
    return Enrolled(id_, finger, file, index, sha256, ppi, PpiSource(source), record["pixels"])
