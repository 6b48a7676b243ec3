"""What the guide says of each class, and of the FBI's patterns, count and tracing."""

from fingerclass_gui.domain.classes import Pattern, Secondary
from fingerclass_gui.domain.fbi import Subclass
from fingerclass_gui.domain.labels import Class

SIGNS = {
    Secondary.A_1: "Ridges cross from side to side with a gentle rise.",
    Secondary.A_2: "A sharp rise, with its delta a little to one side.",
    Secondary.A_3: "A sharp rise, with its delta straight below.",
    Secondary.CT_1: "Ridges circle, or two loops interlock. Both deltas show.",
    Secondary.CT_2: "A whorl with one delta off the print.",
    Secondary.CT_3: "A whorl with both deltas off the print.",
    Secondary.LL_1: "Ridges enter and leave on the left. The delta is on the right.",
    Secondary.LL_2: "Opens to the left. The delta is off the print.",
    Secondary.RL_1: "Ridges enter and leave on the right. The delta is on the left.",
    Secondary.RL_2: "Opens to the right. The delta is off the print.",
}
_LOOP = "A clean recurve, a delta, and a count of 1 or more. It opens to the {}."
FBI_SIGNS: dict[Class, str] = {
    Pattern.PLAIN_ARCH: SIGNS[Secondary.A_1],
    Pattern.TENTED_ARCH: (
        "An angle of 90° or less, an upthrust of 45° or more, or just two of a loop’s three needs."
    ),
    Pattern.LEFT_LOOP: _LOOP.format("left"),
    Pattern.RIGHT_LOOP: _LOOP.format("right"),
    Subclass.PLAIN_WHORL: "A full circuit. The line between the deltas meets an inner recurve.",
    Subclass.CENTRAL_POCKET: "A full circuit. The line between the deltas meets no inner recurve.",
    Subclass.DOUBLE_LOOP: "Two loops, each with its own shoulders, and two deltas.",
    Subclass.ACCIDENTAL: (
        "Two patterns in one, neither a plain arch, with two or more deltas; or one that fits no "
        "other."
    ),
}
FBI_RULES = {
    "Ridge count": (
        "Count each ridge that the straight line from delta to core cuts or touches, but not the "
        "delta or the core. A fork on the line counts 2, and so does an island. A dot counts only "
        "if it is as thick as a ridge."
    ),
    "Tracing": (
        "Follow the ridge from the lower side of the left delta until it is level with the right "
        "one. Where it ends, drop to the ridge below; at a fork, take the lower branch. With 3 or "
        "more ridges between it and the delta it is inner if above, and outer if below. Otherwise "
        "it is meeting."
    ),
    "In doubt": (
        "Of whorls that fit, take accidental, then double loop, then central pocket, then plain. "
        "Take a loop before a tented arch, and give the other as the reference. Where a delta is "
        "off the print, say that it can’t be told."
    ),
}
