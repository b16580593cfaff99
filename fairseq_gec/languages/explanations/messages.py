"""A cause as a sentence, from `data/CODE/messages.yaml`."""

import re
from functools import cache

from fairseq_gec.errors import InputError
from fairseq_gec.languages.data_files import DATA
from fairseq_gec.languages.explanations.cause import Cause
from fairseq_gec.text.files import read_yaml

_FILE, _FALLBACK = "messages.yaml", "en"


class Messages:
    def __init__(self, code: str) -> None:
        self._code, found = code, read_yaml(DATA / code / _FILE)
        self._rules, self._terms = found["rules"], found["terms"]
        self._reasons = [(re.compile(key), text) for key, text in found.get("reasons", {}).items()]

    def of(self, cause: Cause, old: str, new: str, text_language: str) -> str:
        key, reason = cause.rule, cause.reason
        if reason and text_language != self._code:
            matches = ((pattern.fullmatch(reason), text) for pattern, text in self._reasons)
            reason = next((match.expand(text) for match, text in matches if match), "")
        variant = "reason" if reason else cause.variant
        terms = {
            name: self._terms.get(value, value)
            for name, value in (("category", cause.category), ("expected", cause.expected))
        }
        return str(self._rules[f"{key} {variant}".strip()]).format(
            old=old, new=new, head=cause.head, reason=reason[:1].upper() + reason[1:], **terms
        )


def check_message_language(code: str | None) -> None:
    known = sorted(path.parent.name for path in DATA.glob(f"*/{_FILE}"))
    if code is not None and code not in known:
        raise InputError(f"There are no explanations in {code!r}: choose {', '.join(known)}.")


@cache
def messages_in(code: str) -> Messages:
    """In English, for a language that has none."""
    return Messages(code if (DATA / code / _FILE).is_file() else _FALLBACK)
