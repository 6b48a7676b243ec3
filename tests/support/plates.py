"""Generated files that hold several prints, or stored points."""

import numpy as np
from PIL import Image

from tests.support.prints import synthetic
from tests.support.transactions import finger, tagged, transaction

GAP = 120  # px of blank page round the prints of a plate
CORE, DELTA = (250, 200), (380, 390)  # what the transaction stores for its first finger


def plate(path, codes=("LL-1", "CT-1")):
    """Prints side by side on one page."""
    prints = (np.pad(synthetic(code).pixels, GAP, constant_values=255) for code in codes)
    Image.fromarray(np.hstack(list(prints))).save(path, dpi=(500, 500), compress_level=1)
    return path


def card(path):
    """A left loop that is stored as a whorl, a damaged record, and a right loop."""
    places = {139: "{}|{}".format(*CORE), 140: "{}|{}".format(*DELTA)}
    records = (
        tagged(9, 2, {3: 1, 4: "U", **places, 307: "WU"}),
        finger(2, synthetic("LL-1").pixels, fields={18: "9|XX"}),
        finger(3, synthetic("CT-1").pixels, "PNG", image=b"not a picture"),
        finger(7, synthetic("RL-1").pixels),
    )
    path.write_bytes(transaction(*records))
    return path


def tenprint(path, rolled, plain=(), fields=()):
    """A transaction of single fingers, given as {position: code}. `fields` go in every record."""
    prints = [(*one, 1) for one in dict(rolled).items()] + [
        (*one, 0) for one in dict(plain).items()
    ]
    records = (
        finger(idc, synthetic(code).pixels, fields={3: kind, 13: position, **dict(fields)})
        for idc, (position, code, kind) in enumerate(prints, 1)
    )
    path.write_bytes(transaction(*records))
    return path
