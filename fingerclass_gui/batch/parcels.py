"""A file as it is handed to a worker."""

from typing import NamedTuple

from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.formats.reading import file_content


class Parcel(NamedTuple):
    """With neither `data` nor the `error` that reading it gave, the worker reads the file."""

    file: str
    data: bytes = b""
    error: str = ""

    def content(self) -> bytes:
        """Raises UnreadableError."""
        if self.error:
            raise UnreadableError(self.error)
        return self.data or file_content(self.file)


def parcel_of(file: str) -> Parcel:
    """For a worker that does not see this machine's files."""
    try:
        return Parcel(file, file_content(file))
    except UnreadableError as error:
        return Parcel(file, error=str(error))
