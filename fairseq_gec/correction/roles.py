"""Models learn from whole sentences. This keeps them from making one of what is none."""

from collections.abc import Sequence

import regex

from fairseq_gec.documents.prose import Prose, Role
from fairseq_gec.languages.morphology import Morphology
from fairseq_gec.text.edits import Edit
from fairseq_gec.text.tokens import Token, is_punctuation, plain

_STOPS = (".", "!", "?", "…")
_GOES_ON = (",", ":", ";")
_DASHES = ("—", "–", "-", "--")
_PAIRED = ('"', "'", "«", "»", "“", "”", "„", "(", ")")
_STRAY_SIGN = regex.compile(r"[*_#|\\/^~=+<>{}@&`]+")
_FOREIGN = regex.compile(r"[A-Za-z\d][A-Za-z\d.,]*")
_PREDICATES = {"VERB", "PRED", "ADJS", "PRTS"}
_FEWEST_WORDS = 3  # "Thanks" and "Good morning" need no stop
_SURELY_A_SENTENCE = 12  # words
_SURELY_NEEDLESS = 0.97  # confidence
_ATTRIBUTION = regex.compile(r"""(?r)[.!?…"»]\s+(?:--|[—–])(?:\s+\S+){1,4}\s*\Z""")


def fitting(
    edits: list[Edit], tokens: Sequence[Token], prose: Prose, morphology: Morphology | None
) -> list[Edit]:
    """Those of a sentence's edits that suit its place in the document."""
    words = [token.text for token in tokens]
    is_paragraph = prose.role is Role.PARAGRAPH
    opens = not prose.text[: tokens[0].start].strip()
    closes = not prose.text[tokens[-1].end :].strip()
    first_word = next((i for i, word in enumerate(words) if not is_punctuation(word)), 0)
    has_literals = any(token.start in prose.literals for token in tokens)
    is_plain = words[-1][-1] in _STOPS and not has_literals

    def fits(edit: Edit) -> bool:
        old, new = words[edit.start : edit.end], edit.replacement.split()
        if _disturbs_signs(edit, tokens):
            return False
        if not is_paragraph and morphology and _inflects_fragment(old, new, words, morphology):
            return False
        # The model cannot tell what part code or a number plays in the sentence.
        before = tokens[max(edit.start - 1, 0)]
        if not new and (before.start in prose.literals or _FOREIGN.fullmatch(before.text)):
            return False
        if opens and edit.start <= first_word:
            if words[0] in _DASHES and edit.start == 0:  # a list's marker, or a speaker's
                return False
            if not is_paragraph and not _start_alike(words[edit.start :], new + words[edit.end :]):
                return False
        if closes and words[-1] in _GOES_ON and edit.end >= len(words) - (words[-1] == ":"):
            return edit.end < len(words) and not old  # the model would make it stand alone
        if closes and edit.end == len(words) and _last_sign(old) != _last_sign(new):
            is_whole = _is_sentence(words, morphology) and not _ATTRIBUTION.match(prose.text)
            return is_paragraph and (bool(_last_sign(old)) or is_whole)
        after_break = edit.start < len(words) and prose.is_break(tokens[edit.start].start - 1)
        line = (new if old else [w for w in new if w not in _GOES_ON]) + words[edit.end :]
        if after_break and not _start_alike(words[edit.start :], line):
            return False
        at_break = after_break or (
            edit.end < len(words) and prose.is_break(tokens[edit.end].start - 1)
        )
        return not (at_break and any(word in _STOPS and word not in old for word in new))

    suited = list(filter(fits, edits))
    return [edit for edit in suited if not _is_needed(edit, _lost(edit, suited, words), is_plain)]


def _disturbs_signs(edit: Edit, tokens: Sequence[Token]) -> bool:
    """Punctuation is mended among words, and not in `XVIII–XIX`, `x, y` or beside a stray `**`."""
    old = [token.text for token in tokens[edit.start : edit.end]]
    if not all(map(is_punctuation, [*old, *edit.replacement.split()])):
        return False
    beside = [tokens[i].text for i in (edit.start - 1, edit.end) if 0 <= i < len(tokens)]
    is_among_foreign = len(beside) == 2 and all(map(_FOREIGN.fullmatch, beside))
    return (is_among_foreign and bool(old)) or any(map(_STRAY_SIGN.fullmatch, beside))


def _lost(edit: Edit, edits: Sequence[Edit], words: Sequence[str]) -> list[str]:
    """What an edit deletes, apart from words that only move to the edit beside it."""
    if edit.replacement not in ("", ",", "."):
        return []
    beside = (each for each in edits if edit.start == each.end or edit.end == each.start)
    moved = {word for each in beside for word in each.replacement.split() if word.isalpha()}
    return [word for word in words[edit.start : edit.end] if word not in moved]


def _is_needed(edit: Edit, deleted: Sequence[str], is_plain_sentence: bool) -> bool:
    """A model drops what it cannot parse, such as an author's dash or a word before code."""
    if any(word in (":", *_DASHES, *_PAIRED) or word[-1] in "?!" for word in deleted):
        return True
    if any(map(str.isalpha, deleted)):
        return not is_plain_sentence or edit.confidence < _SURELY_NEEDLESS
    return not is_plain_sentence and "." in deleted


def _inflects_fragment(
    old: Sequence[str], new: Sequence[str], words: Sequence[str], morphology: Morphology
) -> bool:
    """In a heading or a cell with no predicate, little shows which form is meant."""
    if not (old and new and morphology.knows(plain(old[0]))) or old[0].lower() == new[0].lower():
        return False
    was, now = ({r.lemma for r in morphology.readings(plain(each[0]))} for each in (old, new))
    return bool(was & now) and not _is_sentence(words, morphology)


def _start_alike(old: Sequence[str], new: Sequence[str]) -> bool:
    """In their case, and in being a sign."""
    a, b = old[0][0], "".join(new)[:1]
    return (a.isupper(), a.isalnum()) == (b.isupper(), b.isalnum())


def _last_sign(words: Sequence[str]) -> str:
    return words[-1] if words and is_punctuation(words[-1]) else ""


def _is_sentence(tokens: Sequence[str], morphology: Morphology | None) -> bool:
    """A title, a greeting or a signature has no predicate."""
    words = [plain(token) for token in tokens if not is_punctuation(token)]
    if morphology is None or not _FEWEST_WORDS <= len(words) < _SURELY_A_SENTENCE:
        return len(words) >= _FEWEST_WORDS
    likeliest = (readings[0] for readings in map(morphology.readings, words) if readings)
    has_dash = any(token in _DASHES for token in tokens[1:])
    return has_dash or any(
        each.part_of_speech in _PREDICATES and "infn" not in each.grammemes for each in likeliest
    )
