"""What was done to a print, from its file to its verdict, in order and with the settings."""

from collections.abc import Iterator

from fingerclass_gui.domain.prints import PpiSource, Print
from fingerclass_gui.domain.scale import STANDARD_PPI
from fingerclass_gui.domain.trace import MODEL
from fingerclass_gui.engine import enhancement, orientation, segmentation
from fingerclass_gui.engine.grid import CELL
from fingerclass_gui.engine.resolution import RIDGE_PERIOD_MM
from fingerclass_gui.report.pdf.exhibit import Exhibit

Steps = Iterator[tuple[str, str]]
_SOURCES = {
    PpiSource.FILE: "as the file states",
    PpiSource.USER: "set by a person",
    PpiSource.ESTIMATED: f"estimated from the ridge spacing, taken as {RIDGE_PERIOD_MM} mm",
    PpiSource.ASSUMED: "assumed, as the file gives no credible resolution",
}


def scale_words(print_: Print) -> str:
    return f"{round(print_.ppi, 1):g} ppi, {_SOURCES[print_.ppi_source]}"


def processing(exhibit: Exhibit) -> list[tuple[str, str]]:
    """Each step's name and what it did. A step that this print did not need is not listed."""
    return [*_preparation(exhibit), *_analysis(exhibit), *_decision(exhibit)]


def _preparation(exhibit: Exhibit) -> Steps:
    print_, original = exhibit.analysis.print, exhibit.original
    region, (width, height) = print_.region, original.image_size
    read = f"Image {region.record + 1} of the {original.format} file, as 8-bit grey,"
    done = "; ".join(print_.stored.conversions)
    notes = [f"It was {done}."] * bool(done) + list(print_.stored.notes)
    yield "Decoding", " ".join([read, f"{width} × {height} px.", *notes])
    yield "Scale", f"{scale_words(print_)}."
    if box := region.box:
        words = f"{box.width} × {box.height} px about x {box.x:.1f}, y {box.y:.1f}"
        words += f", turned {box.turn:.4g}° anticlockwise" * bool(box.turn)
        words += ", with bicubic resampling." if box.turn % 90 else ", without resampling."
        found = not exhibit.entry.drawn and box == exhibit.entry.first.region.box
        yield (
            "Cropping" if exhibit.cropped else "Rotation",
            f"{words} The box was {'found by the machine' if found else 'set by hand'}.",
        )
    if region.mirrored:
        yield "Mirroring", "Left and right were exchanged, which exchanges left and right loops."
    if region.inverted:
        yield "Inversion", "Black and white were exchanged."


def _analysis(exhibit: Exhibit) -> Steps:
    analysis = exhibit.analysis
    print_, (height, width) = analysis.print, analysis.enhanced.shape
    if (width, height) != (print_.width, print_.height):
        sizes = f"from {print_.width} × {print_.height} to {width} × {height} px"
        yield "Rescaling", f"A working copy, {sizes}: {STANDARD_PPI:g} ppi, in whole cells."
    yield (
        "Enhancement",
        (
            f"Band-pass between σ {enhancement.GRAIN_SIGMA} and {enhancement.SHADING_SIGMA} px,"
            f" divided by its local amplitude (σ {enhancement.CONTRAST_SIGMA} cells of"
            f" {CELL} × {CELL} px)."
        ),
    )
    yield (
        "Orientation",
        (
            f"Squared gradients over σ {orientation.LOCAL_SIGMA} cells, smoothed at σ"
            f" {orientation.FINE_SIGMA} where they are coherent and"
            f" {orientation.COARSE_SIGMA:g} where not."
        ),
    )
    yield (
        "Segmentation",
        (
            f"Cells with coherence from {segmentation.LEAST_COHERENCE} and contrast from"
            f" {segmentation.LEAST_CONTRAST} grey levels. The ridge area is"
            f" {(analysis.foreground.mask > 0).mean():.0%} of the print."
        ),
    )
    machine = exhibit.machine
    yield (
        "Singular points",
        (
            "Poincaré index on each square of four cells, less false pairs. Cores found:"
            f" {len(machine.cores)}. Deltas found: {len(machine.deltas)}."
        ),
    )


def _decision(exhibit: Exhibit) -> Steps:
    machine, edit = exhibit.machine, exhibit.people.edit
    looks = sum(step.rule == MODEL for step in machine.trace)
    model = f" Stages of the model that were asked: {looks}." * bool(looks)
    yield "Classification", f"Method “{machine.method}”, as traced below.{model}"
    if machine.details.trace:
        yield "FBI details", "From the points and the enhanced ridges, as traced below."
    if edit.turn:
        yield "Turning", f"By a person: {edit.turn:.4g}° anticlockwise."
    if edit.marks is not None:
        placed = sum(mark.strength is None for mark in edit.marks)
        kept = len(edit.marks) - placed
        yield (
            "Points",
            (
                f"By a person: {placed} placed or moved, and {kept} of the machine’s"
                f" {len(exhibit.analysis.marks)} kept."
            ),
        )
    if edit.crossings is not None:
        yield "Crossings", f"By a person: {len(edit.crossings)} ticked for the ridge count."
    if exhibit.corrected:
        yield "Classification", "The same method again, on these corrections."
