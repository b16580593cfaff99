"""What a rule makes of an answer that is not the expected one."""

from typing import NamedTuple


class Opinion(NamedTuple):
    is_error: bool
    p_error: float
    is_doubtful: bool
    choices: tuple[str, ...] = ()  # the model's own, for the blank
