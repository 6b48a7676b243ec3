"""From a caller's examples to lessons, and whether there are enough of them."""

from collections import Counter
from collections.abc import Iterable, Sequence

from fingerclass_gui.domain.classes import Pattern
from fingerclass_gui.domain.errors import TrainingError, UnreadableError
from fingerclass_gui.engine.analysis import analyse
from fingerclass_gui.engine.models.views import subject_of
from fingerclass_gui.training.learning.lessons import Example, Lesson, Progress

LEAST_FINGERS = 10  # two for each fold of the validation
LEAST_OF_A_PATTERN = 2  # fingers: one to learn from while the other is held out
# A mirror makes either loop from the other, so they count together.
_GROUPS = {
    "plain arch": [Pattern.PLAIN_ARCH],
    "tented arch": [Pattern.TENTED_ARCH],
    "loop (left or right)": [Pattern.LEFT_LOOP, Pattern.RIGHT_LOOP],
    "whorl": [Pattern.WHORL],
}


def finger_of(example: Example, index: int) -> str:
    return f"finger {example.finger}" if example.finger else f"print {index}"


def take_in(examples: Sequence[Example], progress: Progress) -> tuple[dict[int, Lesson], list[str]]:
    """The lesson of each usable example, by its index, and a note on each of the others."""
    lessons, notes = {}, []
    for index, example in enumerate(examples):
        progress(index / len(examples), "Reading the prints")
        name = f"Print {index + 1}"
        try:
            print_ = example.load()
            name += f" ({print_.file})" if print_.file else ""
            subject = subject_of(analyse(print_))
        except (UnreadableError, OSError) as error:
            notes.append(f"{name} was skipped. {error}")
            continue
        if subject is None:
            notes.append(f"{name} was skipped. No ridges were found in it.")
            continue
        references = (Pattern(example.reference),) if example.reference else ()
        finger = finger_of(example, index)
        lessons[index] = Lesson(subject, Pattern(example.pattern), references, finger)
    return lessons, notes


def check_enough(labels: Iterable[tuple[str, Pattern]], skipped: int = 0) -> None:
    """Raise TrainingError unless these fingers, with these patterns, can train and validate."""
    counts = Counter(dict(labels).values())
    after = f" Prints skipped as unreadable or blank: {skipped}." if skipped else ""
    if counts.total() < LEAST_FINGERS:
        raise TrainingError(
            f"Training needs labelled prints of at least {LEAST_FINGERS} fingers, "
            f"and has {counts.total()}.{after}"
        )
    fingers = {name: sum(counts[pattern] for pattern in group) for name, group in _GROUPS.items()}
    if short := [f"{name} has {n}" for name, n in fingers.items() if n < LEAST_OF_A_PATTERN]:
        raise TrainingError(
            f"Training needs at least {LEAST_OF_A_PATTERN} fingers of each pattern, "
            f"but {', '.join(short)}.{after}"
        )
