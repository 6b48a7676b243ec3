"""The commands that change what is analysed: a print's box, mirror, tones, scale and finger."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction

from fingerclass_gui.case import cuts
from fingerclass_gui.case.labelling.blinding import hidden_prints
from fingerclass_gui.case.prints import image_size, load_image
from fingerclass_gui.case.subjects import checked_subject_name
from fingerclass_gui.domain.cases import CasePrint, Filing
from fingerclass_gui.domain.errors import CaseError
from fingerclass_gui.domain.points import Point
from fingerclass_gui.domain.prints import Print, Region
from fingerclass_gui.domain.scale import STANDARD_PPI
from fingerclass_gui.ui.canvas.adjust import CHANNELS
from fingerclass_gui.ui.dialogs.boxes import BoxesDialog
from fingerclass_gui.ui.dialogs.finger import FingerDialog
from fingerclass_gui.ui.dialogs.scale import RulerDialog, ScaleDialog, Scopes
from fingerclass_gui.ui.inspect.workspace import InspectWorkspace
from fingerclass_gui.ui.tasks import wait_for
from fingerclass_gui.ui.theme import icon
from fingerclass_gui.ui.widgets import accepted, action, reporting_errors
from fingerclass_gui.viewmodels import boxes
from fingerclass_gui.viewmodels.boxes import BoxEditor
from fingerclass_gui.viewmodels.list_jobs import PrintList

WITHHELD = "The whole image cannot be shown while a print in it is hidden until you label it."
_PrintCommand = Callable[[PrintList, CasePrint], None]


class ImageCommands(QObject):
    """The Image menu. It works even on a print that cannot be analysed, as it may be the cure."""

    def __init__(self, workspace: InspectWorkspace) -> None:
        super().__init__(workspace)
        self._workspace, make = workspace, self._command
        self._commands: list[QAction] = []
        self._coloured = False  # the print last shown, so that a key is not lost while it reloads
        tip = "Move, resize, turn, add and remove the prints’ boxes on the whole image"
        self.boxes = make("Adjust Boxes…", "A", tip, self._adjust_boxes)
        tip = "Turn the print itself, for labelling too, by a quarter"
        self.turns = [
            make("Turn Image Left", "Ctrl+Shift+L", tip, partial(self._turn, 90)),
            make("Turn Image Right", "Ctrl+Shift+R", tip, partial(self._turn, -90)),
        ]
        tip = "Swap left and right, as for a print seen from behind; its labels are set aside"
        self.mirror = make("Mirror Image", "Ctrl+M", tip, self._mirror)
        tip = "Swap light and dark for the analysis and for labelling, not just for viewing"
        self.invert = make("Invert Image for Analysis", "Shift+I", tip, self._invert)
        tip = "Analyse a colour image’s red, green or blue, or its automatic grey, in turn"
        self.channel = make("Next Colour Channel", "Shift+B", tip, self._next_channel)
        tip = "Type the resolution of this print, or of many"
        self.scale = make("Set Scale…", "S", tip, self._set_scale)
        tip = "Find the resolution by dragging along a ruler in the picture"
        self.ruler = make("Calibrate on a Ruler…", "Shift+S", tip, self._calibrate)
        tip = "Go back to the box, sides, tones and scale that the print was added with"
        self.restore = make("Restore Image", "Ctrl+Alt+R", tip, self._restore)
        tip = "Say which finger this is, whether it is rolled or plain, and whose it is"
        self.finger = make("Set Finger…", "Shift+F", tip, self._set_finger)
        self.boxes.setIcon(icon("boxes"))
        self.scale.setIcon(icon("ruler"))
        for command in (self.mirror, self.invert):
            command.setCheckable(True)
        workspace.viewer.tones.channel.activated.connect(self._choose_channel)
        workspace.gestures.cropped.connect(self._crop)
        workspace.changed.connect(self._refresh)
        workspace.prints.chosen.connect(self._refresh)
        self._refresh()

    def _command(self, text: str, keys: str, tip: str, job: _PrintCommand) -> QAction:
        self._commands.append(action(self._workspace, text, keys, tip, partial(self._do, job)))
        return self._commands[-1]

    @property
    def _print(self) -> CasePrint | None:
        print_list, entry = self._workspace.print_list, self._workspace.prints.current
        if not print_list or not entry or entry.hidden:
            return None
        return print_list.case.prints.get(entry.print_id or 0)

    def _do(self, job: _PrintCommand) -> None:
        self._workspace.gestures.cancel()
        try:
            if self._workspace.print_list and self._print:
                job(self._workspace.print_list, self._print)
        finally:
            self._refresh()

    def _crop(self, start: Point, end: Point) -> None:
        def crop(print_list: PrintList, print_: CasePrint) -> None:
            inspection = self._workspace.inspection
            if inspection and inspection.entry.print_id == print_.id:
                region, size = print_.cut.region, image_size(print_list.case, print_)
                if new := boxes.cropped(region, size, inspection.frame, start, end):
                    _reframe("crop", print_list, print_, new)

        with reporting_errors(self._workspace):
            self._do(crop)

    def _turn(self, degrees: int, print_list: PrintList, print_: CasePrint) -> None:
        region = boxes.quarter_turned(
            print_.cut.region, image_size(print_list.case, print_), degrees
        )
        _reframe("turn image", print_list, print_, region)

    def _mirror(self, print_list: PrintList, print_: CasePrint) -> None:
        region = print_.cut.region
        _reframe("mirror", print_list, print_, replace(region, mirrored=not region.mirrored))

    def _invert(self, print_list: PrintList, print_: CasePrint) -> None:
        region = print_.cut.region
        _reframe("invert image", print_list, print_, replace(region, inverted=not region.inverted))

    def _next_channel(self, print_list: PrintList, print_: CasePrint) -> None:
        following = (CHANNELS.index(print_.cut.region.channel) + 1) % len(CHANNELS)
        _set_channel(following, print_list, print_)

    def _choose_channel(self, number: int) -> None:
        with reporting_errors(self._workspace):
            self._do(partial(_set_channel, number))

    def _restore(self, print_list: PrintList, print_: CasePrint) -> None:
        print_list.revise("restore image", {print_.id: cuts.as_added(print_list.case, print_.id)})

    def _adjust_boxes(self, print_list: PrintList, print_: CasePrint) -> None:
        image = self._whole_image(print_list, print_)
        editor = BoxEditor(print_list.case, print_, (image.width, image.height))
        if accepted(BoxesDialog(self._workspace, image, editor)):
            print_list.revise("adjust boxes", editor.cut_states(), beside=print_.id)

    def _set_scale(self, print_list: PrintList, print_: CasePrint) -> None:
        inspection = self._workspace.inspection
        ppi = inspection.print.ppi if inspection else print_.cut.ppi or STANDARD_PPI
        dialog = ScaleDialog(self._workspace, ppi, self._scale_scopes(print_list, print_))
        if accepted(dialog):
            _rescale("set scale", print_list, dialog.scope.prints, dialog.ppi.value())

    def _set_finger(self, print_list: PrintList, print_: CasePrint) -> None:
        case = print_list.case
        siblings = [
            one.id for one in case.prints.of_original(print_.sha256) if one.id in case.prints
        ]
        scopes = self._scopes(print_, siblings, "file")
        dialog = FingerDialog(self._workspace, print_, case.prints.subject_names(), scopes)
        if accepted(dialog):
            name = checked_subject_name(case, dialog.subject.currentText())
            # With the name left as it was, only a scope that was picked reaches other prints.
            spreads = name != print_.filing.subject or dialog.scope.currentIndex()
            others = dialog.scope.prints if spreads else []
            wanted = {number: cuts.with_subject(case, number, name) for number in others}
            filing = Filing(name, dialog.plain)
            wanted[print_.id] = cuts.with_finger(case, print_.id, dialog.position, filing)
            print_list.revise("set finger", wanted)

    def _calibrate(self, print_list: PrintList, print_: CasePrint) -> None:
        image = self._whole_image(print_list, print_)
        dialog = RulerDialog(self._workspace, image, self._scale_scopes(print_list, print_))
        if accepted(dialog) and dialog.ppi:
            _rescale("calibrate", print_list, dialog.scope.prints, dialog.ppi)

    def _whole_image(self, print_list: PrintList, print_: CasePrint) -> Print:
        case = print_list.case
        if not hidden_prints(case).isdisjoint(one.id for one in cuts.prints_of_image(case, print_)):
            raise CaseError(WITHHELD)
        ppi = case.settings.ppi
        return wait_for(self._workspace, "Reading…", lambda _: load_image(case, print_, ppi))

    def _scale_scopes(self, print_list: PrintList, print_: CasePrint) -> Scopes:
        siblings = [one.id for one in cuts.prints_of_image(print_list.case, print_)]
        return self._scopes(print_, siblings, "image")

    def _scopes(self, print_: CasePrint, siblings: list[int], whole: str) -> Scopes:
        """The sets of prints that a change can be for. `siblings` share the same `whole`."""
        prints, own = self._workspace.prints, [print_.id]
        selected = [entry.print_id for entry in prints.selected if entry.print_id]
        listed = prints.model.rows.print_ids if prints.model.rows else []
        scopes = {
            f"The {len(selected):,} selected prints": selected,
            f"The {len(siblings):,} prints of this {whole}": siblings,
            "This print": own,
            f"All {len(listed):,} listed prints": listed,
        }
        return {words: ids for words, ids in scopes.items() if len(ids) > 1 or ids is own}

    def _refresh(self) -> None:
        print_ = self._print
        for command in self._commands:
            command.setEnabled(print_ is not None)
        cut = replace(print_.cut, position=print_.first.position) if print_ else None
        self.restore.setEnabled(bool(print_ and cut != print_.first))
        if inspection := self._workspace.inspection:
            self._coloured = inspection.print.colours is not None
        self.channel.setEnabled(print_ is not None and self._coloured)
        self.mirror.setChecked(bool(print_ and print_.cut.region.mirrored))
        self.invert.setChecked(bool(print_ and print_.cut.region.inverted))


def _reframe(words: str, print_list: PrintList, print_: CasePrint, region: Region) -> None:
    print_list.revise(words, {print_.id: cuts.with_region(print_list.case, print_.id, region)})


def _set_channel(number: int, print_list: PrintList, print_: CasePrint) -> None:
    region = replace(print_.cut.region, channel=CHANNELS[number])
    _reframe("choose channel", print_list, print_, region)


def _rescale(words: str, print_list: PrintList, prints: list[int], ppi: float) -> None:
    print_list.revise(
        words, {number: cuts.with_ppi(print_list.case, number, ppi) for number in prints}
    )
