"""Write one sample print of each class: `python -m fingerclass_gui.training.samples FOLDER`."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from PIL.PngImagePlugin import PngInfo

from fingerclass_gui import saving
from fingerclass_gui.domain.classes import Secondary
from fingerclass_gui.formats.pictures import encode
from fingerclass_gui.training.generator import DEFAULT_NOISE, generate

# Picked by eye for clear pattern areas, and to show both round and twin-core whorls.
SEEDS = dict.fromkeys(Secondary, 0) | {
    Secondary.A_1: 1,
    Secondary.A_2: 1,
    Secondary.CT_1: 2,
    Secondary.CT_2: 2,
    Secondary.RL_1: 1,
    Secondary.RL_2: 1,
}


def write_samples(folder: Path) -> list[Path]:
    """Write the ten samples into `folder` as 8-bit grey PNG, and return their paths."""
    folder.mkdir(parents=True, exist_ok=True)
    paths = []
    for secondary, seed in SEEDS.items():
        made = generate(secondary, seed)
        text = PngInfo()
        text.add_text(
            "Description",
            f"Synthetic print made by FingerClass, from no person's finger. "
            f"Class {secondary} ({secondary.words}), seed {seed}, noise {DEFAULT_NOISE}.",
        )
        path = folder / f"synthetic-{secondary}-{secondary.pattern.replace('_', '-')}.png"
        saving.save_bytes(path, encode(made.pixels, "PNG", dpi=(made.ppi, made.ppi), pnginfo=text))
        paths.append(path)
    return paths


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="python -m fingerclass_gui.training.samples",
        description="Write one synthetic print of each secondary class.",
    )
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="made if it is missing")
    folder = parser.parse_args(arguments).folder
    try:
        paths = write_samples(folder)
    except OSError as error:
        parser.exit(1, f"Could not write the samples to {folder}: {error.strerror or error}\n")
    print(*paths, sep="\n")


if __name__ == "__main__":
    main()
