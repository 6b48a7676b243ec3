"""Ridge counts in bands of three, which keep a confusion matrix of them readable."""

from enum import StrEnum

GREATEST_COUNT = 49  # the most that an NCIC code can hold
_WIDTH = 3  # ridges


class Band(StrEnum):
    TO_3 = "0-3"
    TO_6 = "4-6"
    TO_9 = "7-9"
    TO_12 = "10-12"
    TO_15 = "13-15"
    TO_18 = "16-18"
    TO_21 = "19-21"
    TO_24 = "22-24"
    MORE = "25+"

    @property
    def span(self) -> str:
        return self.replace("-", "–")

    @property
    def words(self) -> str:
        return f"{self.span} ridges"


_BANDS = tuple(Band)


def band_of(count: int) -> Band:
    return _BANDS[min(max(count - 1, 0) // _WIDTH, len(_BANDS) - 1)]
