"""The lines of a plain text that are no prose: code, comments, front matter and the like."""

from collections.abc import Sequence

import regex

from fairseq_gec.text.sentences import ends_sentence, opening_of

_ELEMENTS = "pre|code|script|style|textarea|svg|math"
_FENCE = regex.compile(
    r"(?:[\s>]|[-*+] |\d+[.)] )*+(?:(`{3,})[^`]*|(~{3,4})|(~{3,}) *\w.*|(\$\$))\s*"
)
_OPENING = regex.compile(
    rf"""(?i)
      (?P<comment><!--)
    | (?:^|>)\s*+<(?P<element>{_ELEMENTS})\b | <(?P<element>{_ELEMENTS})\b[^<>]*+>\s*+$
    | (?P<tag><[a-z][\w-]*+(?:\s++[\w:-]++=[^<>]*+|\s*+)$)
    """,
    regex.VERBOSE,
)
_CODE_SPAN = regex.compile(r"`[^`]*+`")
_FRONT_MATTER = regex.compile(r"\ufeff?(---|\+\+\+)\s*")
_KEY = regex.compile(r"[\w-]+ *[:=]|#")
_CODE = regex.compile(
    r"""
    \s*+(?:
        (?:\$|>>>|\.\.|//|/\*)\s | :::|!!!                    # a prompt, a comment, a directive
      | \[[^\]^]++\]:\s++\S++(?:\s++["'(].*)?$                # a link's definition
      | ["']?[A-Za-z_][\w.-]*+["']?(?:\s*+=|:\s*+["'\[{]|\(\S)  # an assignment, a call
      | [\d:.,]++\s*+-->                                      # a subtitle's times
      | [-=~^*#_+|: ]{3,}+$                                   # a rule, or a table's
      | [^{};]*+(?:\{|(?<=["']\));)\s*+$
    )
    """,
    regex.VERBOSE,
)
_CODE_SIGNS = regex.compile(r"[={}]|\w\(|^\s*+[#<]")


class Verbatim:
    """Is shown every line, in order."""

    def __init__(self) -> None:
        self.has_seen_markdown = False
        self._closer: regex.Pattern[str] | None = None
        self._number = 0
        self._first_line = ""

    def hides(self, line: str) -> bool:
        self._number += 1
        if self._number == 1:
            self._first_line = line
        elif self._number == 2 and _FRONT_MATTER.fullmatch(self._first_line) and _KEY.match(line):
            self._closer, self.has_seen_markdown = (
                regex.compile(r"^(?:---|\+\+\+|\.\.\.)\s*$"),
                True,
            )
        if self._closer:
            if closed := self._closer.search(line):
                self._closer = _left_open(line[closed.end() :])
            return True
        if fence := _FENCE.fullmatch(line.removeprefix("\ufeff")):
            marks = regex.escape(next(filter(None, fence.groups())))
            self._closer = regex.compile(rf"^[\s>]*+{marks}[`~]*+\s*+$")
            self.has_seen_markdown = True
            return True
        self._closer = _left_open(line)
        return bool(self._closer or _CODE.match(line.removeprefix("\ufeff")))


def _left_open(line: str) -> regex.Pattern[str] | None:
    """What ends the comment, element or tag that a line leaves open."""
    if "<" not in line:
        return None
    line, position = _CODE_SPAN.sub("x", line), 0
    while opening := _OPENING.search(line, position):
        element = opening["element"] and rf"(?i)</{opening['element']}\s*>"
        closer = regex.compile(element or ("-->" if opening["comment"] else r">|^\s*$"))
        if not (closed := closer.search(line, opening.end())) or opening["tag"]:
            return closer
        position = closed.end() - 1
    return None


def looks_like_code(lines: Sequence[str]) -> bool:
    """Books and manuals indent their prose too, so in a plain text that alone decides nothing."""
    reads_as_prose = opening_of(lines[0]).isupper() and any(map(ends_sentence, lines))
    return any(map(_CODE_SIGNS.search, lines)) or not reads_as_prose
