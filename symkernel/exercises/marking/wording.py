"""The words around an answer: a name in front, a remark behind, and yes or no."""

from __future__ import annotations

import re
from collections.abc import Collection

from symkernel.errors import InputError
from symkernel.exercises.marking.notation import FUNCTIONS
from symkernel.exercises.marking.spelling import AmbiguousError

_BLANK = re.compile(r"[-–—?.\s]*|n/a|blank|no answer", re.IGNORECASE)
_LEAD = re.compile(
    r"(?:[a-z]\) +|\([a-z]\) +(?=\d))?"
    r"(?:(?:i (?:think|got|get)|so|it is|it's|(?:the |my )?[a-z]{3,} (?:is|are)|ans(?:wer)?|statement)\b[ :]*)*",
    re.IGNORECASE,
)
_CONNECTIVE = (
    r"(?:because|since|as|by|from|using|via|see|after|which|gives?|giving|i (?:think|hope|guess)|exactly|rounded)\b"
)
_APPROXIMATELY = re.compile(r"\b(?:approx(?:imately|\.)?|about|roughly)(?![a-z])", re.IGNORECASE)
_REFERENCE = re.compile(r"\b(?:part|question|step|line|page|lecture|slide|theorem|lemma|eq\w*)\W*[\d.]+", re.IGNORECASE)
# Such words may change the value, or take it back.
_OPERATIVE = re.compile(
    r"\b(?:squared?|cubed?|root|times|over|divided|multiplied|plus|minus|negative|negated|half|halved|thirds?|twice"
    r"|doubled?|percent|transposed?|inverse|reversed?|recurring|repeating|sign)\b",
    re.IGNORECASE,
)
_SECOND_THOUGHT = re.compile(r"\b(?:or|actually|instead|wait|oops|correction|meant?|should be|wrong)\b", re.IGNORECASE)
_NAME = r"[^\W\d_]+"
_NAMED_ENTRY = re.compile(rf"(?:^|[,;\n ]|\band\b)\s*({_NAME})[_\[(]?(\d{{1,3}})[])]?\s*=")
_YES = r"yes|true|y(?=\W*$)|(?:it is |it's |is )?(?:a )?(?:valid )?kernel(?! ?[?=])"
_NO = r"no|false|n(?=\W*$)|(?:it is |it's |is )?not (?:a )?(?:valid )?kernel"
_SAYS_NO = r"\bno\W*$|\bno,|\bfalse\b|(?:\bnot|n't) (?:a )?kernel"
_SAYS_YES = r"\byes\b|^\W*(?:it is )?true\b|\bit is a kernel"
_VERDICT = re.compile(
    rf"(?:(?P<yes>{_YES})|{_NO})\b"
    rf"(?=\s*(?:$|[-,;:.!(\[{{\d\n]|{_CONNECTIVE}|(?:it|with|take|try|use|points?|at|for|on|e\.g|x\w*)\b))",
    re.IGNORECASE,
)


def is_blank(text: str) -> bool:
    return bool(_BLANK.fullmatch(text.strip()))


def _remark(names: Collection[str]) -> re.Pattern[str]:
    """A run of letters that is made of functions and of these names is mathematics, as ax may be."""
    known = "|".join(map(re.escape, sorted({*FUNCTIONS, *names, "pi", "kernel", *"xkye"}, key=len, reverse=True)))
    prose = rf"(?!(?:{known})++(?![a-z]))"
    pattern = rf"(?:[,;.:\n(\[]| -+ | )\s*{prose}{_CONNECTIVE}|(?:[,;.\n(\[]| -+ )\s*{prose}[a-z]{{2,}}\b[^\d=]*$"
    return re.compile(pattern, re.IGNORECASE)


def without_remark(text: str, names: Collection[str] = ()) -> tuple[str, str]:
    """The mathematics, and the remark that follows it. `names` are the symbols that the answer may use."""
    text = _APPROXIMATELY.sub("≈", text)
    text = re.sub(r" \((?:to )?\d+ ?(?:d\.? ?p|s\.? ?f)\.?\)|,? for all x$", "", text)
    found = _remark(names).search(text, 1)
    text, remark = (text[: found.start()], text[found.start() :]) if found else (text, "")
    is_reason = re.match(r"\W*(?:because|since)\b", remark, re.IGNORECASE)
    if _SECOND_THOUGHT.search(remark) or (_OPERATIVE.search(remark) and not is_reason):
        raise AmbiguousError("the remark after the answer may change it.")
    return re.sub(r"(?<!\.)\.$", "", text.rstrip(" ,;\n")).strip(), remark


def offered_values(text: str, names: Collection[str]) -> list[str]:
    """The sides of an answer such as `d = 10/12 = 5/6 ≈ 0.83`, but for a closing approximation."""
    text, remark = without_remark(_LEAD.sub("", text, count=1), names)
    is_reason = re.match(r"\W*(?:because|since)\b(?!.*\b(?:so|hence|thus)\b)", remark, re.IGNORECASE)
    if not is_reason and re.search(r"\d", _REFERENCE.sub("", remark)):
        raise AmbiguousError("the remark after the answer holds a number, which may be the final one.")
    text = re.sub(r"\s*\((\s*[=≈][^()]*)\)$", r" \1", text)
    if listed := _named_entries(text):
        return [listed]
    text = re.sub(r"(^[^=≈]*\d[^=≈]*|=[^=≈]*\d[^=≈]*?),? ?≈\s*-?\d*[.,]\d+\.*$", r"\1", text, count=1) or text
    sides = [side.strip(" ,") for side in re.split(r":?=+|≈|(?<=[^\W\d]):", text)]
    places = re.findall(r"[^\W\d]_?(\d)\b", sides[0]) if len(sides) > 1 and "," in sides[0] else []
    if places != sorted(places):
        raise AmbiguousError("the names in front are not in their usual order.")
    # A letter in front is a name, even if it is e or x.
    sides = sides[1:] if len(sides) > 1 and re.fullmatch("[a-zA-Z]", sides[0]) else sides
    return [re.sub(r"(?<=\d)\.\.\.$", "", side) for side in sides if side]


def _named_entries(text: str) -> str | None:
    """The list that `c1 = 3, c2 = -1` gives, in the order of its numbers."""
    start, *pieces = _NAMED_ENTRY.split(text)
    names, places, values = pieces[::3], list(map(int, pieces[1::3])), pieces[2::3]
    if start.strip() or len(names) < 2:
        return None
    first = min(*places, 1)
    if len({name.lower() for name in names}) > 1 or sorted(places) != list(range(first, first + len(places))):
        raise AmbiguousError("the names do not say in which order the entries stand. Write a list, as [7, 9].")
    items = [re.sub(r"(?:[,;\s]|\band)+$", "", value) for _, value in sorted(zip(places, values))]
    if any(re.search("[,;]", item) for item in items):
        raise AmbiguousError("a named entry holds a comma. Write decimals with a point.")
    return f"[{', '.join(items)}]"


def is_label(side: str) -> bool:
    """Whether a side that is no value names one, as f(x) and ||f||^2 do, and 2f(x) and d + 1 do not."""
    outside = re.sub(r"\([^()]*\)|\^-?\d", "", side)
    is_name = re.match(r"[(\[|<]*\s*[^\W\d_]", side)
    return bool(is_name and not re.search(r"(?<!\w)\d+\s*[-+*/]|[-+*/,;]\s*\d+\s*$|!$|^[^<]*>$|<$", outside))


def yes_or_no(text: str) -> tuple[bool | None, str]:
    """What the answer begins by saying, if anything, and the rest of it."""
    if (found := _VERDICT.match(text)) is None:
        return None, text
    said, rest = found["yes"] is not None, text[found.end() :]
    opposite = _SAYS_NO if said else _SAYS_YES
    if re.search(rf"{opposite}|\b(?:actually|wait|oops|sorry|or not|unless|only if)\b", rest, re.IGNORECASE):
        raise AmbiguousError("it seems to say both yes and no.")
    return said, rest


def points_in(text: str) -> tuple[str, str]:
    """The list in words such as `take x = 0 and y = 1`, and the remark after it."""
    filler = r"it is|it's|not a kernel|not|take|try|use|consider|choose|with|the|points?|at|for|on|example|e\.g|are"
    text = re.sub(rf"^(?:[\s,:;.!=]|- |(?:{filler}|counterexample)\b)*", "", text, flags=re.IGNORECASE)
    if not text:
        raise InputError("no points are given.")
    text, remark = without_remark(text)
    text = re.sub(r"(?:\(x, ?y\)|\b[xyuvst]_?\d?|\bpoints?)\s*=", "", text, flags=re.IGNORECASE)
    return re.sub(r",?\s*(?:\band\b|&)", ", ", text), remark
