"""What each job of `fingerclass case` does. Each returns the exit status."""

import json
import sys
from argparse import Namespace
from collections import Counter
from dataclasses import replace

from fingerclass_gui.casework import sources
from fingerclass_gui.casework.blinding import review_output
from fingerclass_gui.casework.comparison import usual_level
from fingerclass_gui.casework.intake import add_files
from fingerclass_gui.casework.label_exchange import import_labels, labels_csv
from fingerclass_gui.casework.merging import plan_merge
from fingerclass_gui.casework.opinions import adjudicated, panel_opinions, set_panel
from fingerclass_gui.casework.packages import HELD_BACK, SEND, PackageDraft
from fingerclass_gui.casework.truth_export import ADJUDICATED, label_set_csv
from fingerclass_gui.cli.case_tenprint import tenprint
from fingerclass_gui.cli.terminal import progress_bar, warn
from fingerclass_gui.domain.errors import CaseError
from fingerclass_gui.domain.labels import Role
from fingerclass_gui.formats.folders import find_files
from fingerclass_gui.formats.originals import save_export
from fingerclass_gui.session.desk import apply_settings
from fingerclass_gui.store.case import Case
from fingerclass_gui.store.database import require_free
from fingerclass_gui.store.verification import reindex, verify


def _create(arguments: Namespace) -> int:
    with Case.create(arguments.case) as case:
        return _add_to(case, arguments.paths)


def _add(arguments: Namespace) -> int:
    with Case(arguments.case) as case:
        if arguments.method:
            apply_settings(case, replace(case.state.settings, method=arguments.method))
        return _add_to(case, arguments.paths)


def _add_to(case: Case, paths: list[str]) -> int:
    files, before, failed = list(find_files(paths, tell=warn)), len(case.state.prints), False
    with progress_bar("file") as show:
        for done, added in enumerate(add_files(case, files, jobs=None), 1):
            show(done, len(files))
            failed |= bool(added.problems)
            copies = [f"The same image as {added.same_as}."] if added.same_as else []
            for remark in (*added.problems, *copies):
                warn(f"{added.file}: {remark}")
    total = len(case.state.prints)
    print(f"Prints added: {total - before:,}. In {case.path.name}: {total:,}.")
    return int(failed)


def _import(arguments: Namespace) -> int:
    with Case(arguments.case) as case:
        report = import_labels(case, arguments.labels, arguments.name, notation=arguments.notation)
    print(report)
    return int(bool(report.problems))


def _export(arguments: Namespace) -> int:
    with Case(arguments.case, writable=False) as case:
        data = label_set_csv(case, arguments.rater) if arguments.rater else labels_csv(case)
        if arguments.rater and arguments.rater.casefold() == ADJUDICATED:
            level = usual_level(case, sources.ADJUDICATED)
            if left := len(case.state.prints) - len(adjudicated(case, level)):
                print(
                    f"fingerclass: prints not settled at the {level} level: {left:,}",
                    file=sys.stderr,
                )
        review_output(case)
    if arguments.output:
        try:
            save_export(arguments.output, data)
        except OSError as error:
            raise CaseError(f"{arguments.output} was not written: {error.strerror}.") from error
    else:
        sys.stdout.write(data.decode("utf-8-sig"))
    return 0


def _package(arguments: Namespace) -> int:
    preview, previewed = arguments.preview, arguments.as_previewed
    if preview and previewed:
        raise CaseError("--as-previewed goes with a PACKAGE, not with --preview.")
    require_free(preview or arguments.package)
    with (
        Case(arguments.case, writable=not preview) as case,
        progress_bar("print") as show,
        PackageDraft(case, show) as draft,
    ):
        chosen = draft.chosen_in(previewed) if previewed else draft.recognised
        if preview:
            draft.save_preview(preview)
        else:
            draft.export(arguments.package, chosen, show)
    held = draft.left_out(chosen)
    warn(*(f"Held back: {line}" for line in held))
    target = preview / SEND if preview else arguments.package.name
    print(f"Prints in {target}: {len(chosen):,}." + (f" Held back: {len(held):,}." if held else ""))
    if preview:
        print(
            f'No package was written. Move pictures between "{SEND}" and "{HELD_BACK}" as you '
            "see fit, then write it with --as-previewed."
        )
    return 0


def _merge(arguments: Namespace) -> int:
    with Case(arguments.case) as case:
        changes, report = plan_merge(case, arguments.package)
        case.record_all(changes)
    print(report)
    return int(bool(report.foreign))


def _panel(arguments: Namespace) -> int:
    setting = bool(arguments.examiners or arguments.first)
    with Case(arguments.case, writable=setting) as case:
        if setting:
            set_panel(case, None if arguments.first else arguments.examiners)
        given = panel_opinions(case, usual_level(case, sources.ADJUDICATED))
        counts = Counter(label.rater for labels in given.values() for label in labels)
        how = (
            "the examiners who were named" if case.state.panel else "the first to label each print"
        )
        print(f"The adjudicated truth is made by {how}. Labels that count in it:")
        for rater in case.state.labels.raters(Role.EXAMINER):
            print(f"  {rater.name}: {counts[rater]:,}")
    return 0


def _verify(arguments: Namespace) -> int:
    with progress_bar("item") as show:
        outcome = verify(arguments.case, show)
    print(outcome)
    return int(bool(outcome.faults))


def _reindex(arguments: Namespace) -> int:
    reindex(arguments.case)
    print(f"The index of {arguments.case.name} was made anew.")
    return 0


def _history(arguments: Namespace) -> int:
    with Case(arguments.case, writable=False) as case:
        for entry in case.history():
            print(json.dumps({**entry._asdict(), "body": json.loads(entry.body)}))
    return 0


JOBS = {
    "create": _create,
    "add": _add,
    "import": _import,
    "export": _export,
    "package": _package,
    "merge": _merge,
    "panel": _panel,
    "tenprint": tenprint,
    "verify": _verify,
    "reindex": _reindex,
    "history": _history,
}
