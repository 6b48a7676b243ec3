"""Images that have been sorted into folders named for their classes."""

from pathlib import Path

from fingerclass_gui.domain.errors import UnreadableError
from fingerclass_gui.domain.label_rows import LabelRow, Problem
from fingerclass_gui.formats.folders import find_files
from fingerclass_gui.formats.labels.answers import finest
from fingerclass_gui.formats.labels.contents import Found
from fingerclass_gui.formats.labels.names import is_class, key, keys
from fingerclass_gui.formats.labels.vocabulary import RowError, Vocabulary

_HANDS = keys("left, right, L, R")


def read(folder: Path) -> Found:
    """A row for each image, with its path from `folder`. Other folders may lie in between."""
    next(folder.iterdir(), None)  # raises if the folder cannot be listed
    images = [Path(file).relative_to(folder) for file in find_files(folder)]
    names = {name for image in images for name in image.parent.parts if is_class(name)}
    if not names:
        raise UnreadableError(
            'The folder has no images in folders named for classes, such as "whorl" or "LL-1", '
            "and no NIST SD4 text files."
        )
    if all(key(name) in _HANDS for name in names):
        raise UnreadableError(
            "Folders named only left and right may be hands. If they are classes, name them "
            '"left loop" and "right loop".'
        )
    # Each depth is like a column: in A/A-2 or arch/tented, the outer folder holds any arch.
    named = {image: [name for name in image.parent.parts if name in names] for image in images}
    depths = [
        Vocabulary(path[depth] for path in named.values() if depth < len(path))
        for depth in range(max(map(len, named.values())))
    ]
    for image, path in named.items():
        file = image.as_posix()
        try:
            if (folder / image).is_dir():
                raise RowError("The folder cannot be listed.")
            if not path:
                raise RowError("It is not in a folder that is named for a known class.")
            answers = [words.answer(name) for words, name in zip(depths, path, strict=False)]
            yield LabelRow(file, file, None, finest(answers))
        except RowError as error:
            yield Problem(file, str(error))
