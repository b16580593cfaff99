"""What stands among words and is not one: it is hidden from the model, and never edited."""

from collections.abc import Sequence

import regex

from fairseq_gec.text.tokens import Token

STAND_IN = "X"  # to a model, a foreign name
_NAME = r"[\w'’ʼ-]"
_ALONE = r"(?<![^\s(\[«„“\"'/,;=])"  # where a word could start
_REST = r"(?:[^\s\"«»“”]*[^\s\"«»“”.,;:!?…)])?"  # to the next space, less the sentence's own signs
_TRIGGER = regex.compile(
    r"[{<>\[$%@#_=\\/|*^+−±~]|(?<!\w)[-–]|\.\w|:[^\s\d]|\p{Ll}\p{Lu}|\(\)|\)\)|\w\([A-Za-z\d'\"]"
)
_LITERAL = regex.compile(
    rf"""
      {_ALONE}(?P<sign>[-+−–±])(?=[.,]?\d)                          # a number's sign
    | \{{(?:[^{{}}]|\{{[^{{}}]{{0,300}}\}}){{0,300}}+\}}            # {{name}}, templates
    | \[\[[^\[\]]{{1,200}}\]\] | \[{_NAME}*\p{{L}}{_NAME}*\]        # [[page]], [name]
    | <[^\s<>][^<>]{{0,60}}(?<!\s)>                                 # <name>
    | %\(\w+\)\w | %\w+% | {_ALONE}%[-.\d$]*[A-Za-z]\b              # printf, %PATH%
    | {_ALONE}(?:
          (?:--|\$|[@\#:](?=\w))\w{_REST}:?(?<!\w:(?<!:\w+:))       # --option, $name, @handle, #tag
        | -(?:[A-Za-z]{_REST}|(?<!\S-)\p{{Ll}}{{1,3}}\b)             # -o, or a suffix
        | (?:~|\.\.?|[A-Za-z]:)?[/\\][\w.*]{_REST}                  # a path from its root
        | \*?\.\w{_REST}                                            # .hidden, *.txt
        | (?=\w)[^\s\"«»“”()]{{0,200}}?
          (?: [_=\\@] | :// | :: | \p{{Ll}}\p{{Lu}}                 # an identifier, an address
            | (?<=\w)\.[A-Za-z] | (?<=\p{{L}}{{2}})\.\p{{Ll}}{{2}}  # a file, a domain
            | (?<=\w)/(?=\s|$)                                      # a folder
            | (?<=\w)\(\) | (?<=[A-Za-z])\([^()]{{0,100}}\)         # a call
          ){_REST}
      )
    | (?<!\S)[:;!][!?]?[A-Za-z]{_REST}                              # an editor's command
    | <?(?<![-=])[-=]++>+ | <-+ | (?<=\s)-(?=[,.;)])                   # an arrow, a named sign
    | (?<!\w)[:;=][-^]?[()DP*](?!\w)[()]*                           # a smiley
    | (?<=[A-Za-z\d)]\ )(?P<operator>--?|[/:])(?=\ [A-Za-z\d(])     # between two that are no words
    """,
    regex.VERBOSE,
)


def masked(text: str, literals: dict[int, int]) -> tuple[str, dict[int, int]]:
    """The text with each literal overwritten by one token, and these with the known ones."""
    if not _TRIGGER.search(text) and " : " not in text:
        return text, literals
    found: list[tuple[int, int]] = []

    def mask(match: regex.Match[str]) -> str:
        found.append(match.span())
        if match["operator"]:
            return match[0]
        return ("1" if match["sign"] else STAND_IN) * len(match[0])

    text = _LITERAL.sub(mask, text)
    merged: dict[int, int] = {}
    first = last = -1
    for start, end in sorted([*literals.items(), *found]):
        first = start if start > last else first
        merged[first] = last = max(last, end)
    return text, merged


def as_read(tokens: Sequence[Token], literals: dict[int, int]) -> list[str]:
    """The words that a model is shown. A literal is one short word, however long it is."""
    if not literals:
        return [token.text for token in tokens]
    return [
        STAND_IN if token.start in literals and token.text[0] == STAND_IN[0] else token.text
        for token in tokens
    ]
