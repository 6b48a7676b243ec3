"""The details that apply to a pattern."""

from collections.abc import Iterable

from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.domain.fbi import NO_DETAILS, Details, Subclass
from fingerclass_gui.domain.points import Point
from fingerclass_gui.engine.fbi.loops import loop_details
from fingerclass_gui.engine.fbi.whorls import whorl_details
from fingerclass_gui.engine.scene import Scene


def details_of(pattern: Pattern | None, scene: Scene, crossings: Iterable[Point] | None) -> Details:
    """`crossings` are an examiner's, on the unturned image."""
    match pattern:
        case Pattern.PLAIN_ARCH:
            return Details(Subclass.PLAIN_ARCH)
        case Pattern.TENTED_ARCH:
            return Details(Subclass.TENTED_ARCH)
        case Pattern.LEFT_LOOP | Pattern.RIGHT_LOOP:
            return loop_details(scene, crossings)
        case Pattern.WHORL:
            return whorl_details(scene)
    return NO_DETAILS
