"""A set of sheets as a file for Moodle's question bank: a category of Cloze questions, and essays for the rest."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple
from xml.dom import minidom

from flint import fmpq

from symkernel.errors import abridged
from symkernel.exercises.moodle import cloze
from symkernel.exercises.moodle.forms import Form, forms_of, places_for
from symkernel.exercises.sheets import Sheet
from symkernel.language.numerals import decimal
from symkernel.typeset.document import Block, Document, Heading, Paragraph
from symkernel.typeset.escaping import printable
from symkernel.typeset.html_writer import HtmlWriter, html_text
from symkernel.typeset.writing import Written

_WIDTH = 400.0  # A question is narrower than a page, and MathJax sets larger type.
_NAME_LENGTH = 200  # Moodle keeps 255 characters.
_BY_HAND = " (marked by hand)"
_HTML_TAGS = ("questiontext", "generalfeedback", "graderinfo")

_Question = dict[str, str]  # The text for each tag.


class _Variant(NamedTuple):
    sheet: Sheet
    forms: Mapping[str, Form]

    def marks(self, *, by_hand: bool) -> dict[str, fmpq]:
        """For each part that has any."""
        shares = {letter: form.by_hand if by_hand else 1 - form.by_hand for letter, form in self.forms.items()}
        keys = self.sheet.exercise.keys
        return {letter: share * decimal(str(keys[letter].marks)) for letter, share in shares.items() if share}


class Quiz:
    """A Cloze question cannot hold an essay, so essays get a category of their own.

    Moodle draws from each category separately. Each question therefore states its whole variant.
    """

    def __init__(self, sheets: Sequence[Sheet]) -> None:
        letters = list(sheets[0].exercise.keys)
        parts = [forms_of([sheet.exercise.keys[letter] for sheet in sheets]) for letter in letters]
        self._variants = [_Variant(sheet, dict(zip(letters, forms))) for sheet, forms in zip(sheets, zip(*parts))]
        self._places = places_for([form for forms in parts for form in forms])
        self._name = _name(sheets[0].title)

    def xml(self) -> str:
        questions: list[_Question] = []
        for by_hand, question in ((False, self._cloze), (True, self._essay)):
            if self._variants[0].marks(by_hand=by_hand):
                questions += [_category(self._name + _BY_HAND * by_hand), *map(question, self._variants)]
        return _as_xml(questions)

    def notes(self) -> list[str]:
        """What the lecturer has to know about this file."""
        first, notes = self._variants[0], []
        if marks := first.marks(by_hand=False):
            notes.append(
                f'In Moodle, add a random question from "{self._name}", with a maximum mark of {_total(marks)}.'
            )
        if any(form.rows for form in first.forms.values()):
            notes.append(f"Moodle reads no fractions, so students are asked for {self._places} decimal places.")
        if marks := first.marks(by_hand=True):
            what = "the reasons in " * all(first.forms[letter].fields for letter in marks) + _parts(list(marks))
            notes.append(
                f'Moodle cannot mark {what}. Add a random essay from "{self._name}{_BY_HAND}", '
                f"with a maximum mark of {_total(marks)}."
            )
        return notes

    def _cloze(self, variant: _Variant) -> _Question:
        marks = variant.marks(by_hand=False)
        forms = {letter: variant.forms[letter] for letter in marks}
        weights = cloze.weights_for(forms, marks)
        after = dict.fromkeys(variant.forms, _remark("This part is not answered in this question."))
        after |= {letter: cloze.fields(form, weights[letter], self._places) for letter, form in forms.items()}
        advice = cloze.how_to_type(list(forms.values()), self._places)
        if any(form.by_hand for form in forms.values()):
            advice += " Only yes or no is marked in this question."
        return self._question("cloze", variant.sheet, _posed(variant.sheet, advice.strip(), after), marks)

    def _essay(self, variant: _Variant) -> _Question:
        sheet, marks = variant.sheet, variant.marks(by_hand=True)
        advice = f"Answer {_parts(list(marks))} in the box below, for the data on this page."
        after = dict.fromkeys(variant.forms.keys() - marks, _remark("This part is not marked in this question."))
        keys = sheet.exercise.keys
        answers = [f"({letter}), out of {float(own):g}: {keys[letter].answer}" for letter, own in marks.items()]
        lines = ["One right answer to each part:", *answers]
        question = self._question("essay", sheet, _posed(sheet, advice, after), marks)
        return question | {"graderinfo": "".join(f"<p>{html_text(line)}</p>" for line in lines)}

    def _question(self, kind: str, sheet: Sheet, text: str, marks: Mapping[str, fmpq]) -> _Question:
        return {
            "type": kind,
            "name": f"{self._name} – variant {sheet.number}{_BY_HAND * (kind == 'essay')}",
            "questiontext": text,
            # Students see this, so it leaves out the seed, which would give the other variants away.
            "generalfeedback": HtmlWriter(sheet.exercise.solution, _WIDTH).body(with_title=False),
            "defaultgrade": _total(marks),
        }


class _PartWriter(HtmlWriter):
    """It puts some HTML at the end of each part, which lasts until the next lead or heading."""

    def __init__(self, document: Document, width: float, after: Mapping[str, str] | None = None) -> None:
        super().__init__(document, width)
        self._after = {f"({letter})": text for letter, text in (after or {}).items()}

    def joined(self, written: list[Written]) -> str:
        pieces, pending = [], ""
        for own in written:
            lead = own.block.lead if isinstance(own.block, Paragraph) else ""
            if lead or isinstance(own.block, Heading):
                pieces.append(pending)
                pending = self._after.pop(lead, "")
            pieces.append(super().joined([own]))
        assert not self._after, "a part was about to lose its fields"
        return "\n".join(filter(None, [*pieces, pending]))


def _posed(sheet: Sheet, advice: str, after: Mapping[str, str]) -> str:
    question = sheet.exercise.question
    blocks: list[Block] = [Heading(f"{sheet.title} – variant {sheet.number}", is_title=True), *question.blocks]
    blocks += [Paragraph([advice], "How to answer.")] if advice else []
    blocks += [Heading("Reminder"), *sheet.exercise.definitions] if sheet.exercise.definitions else []
    return _PartWriter(replace(question, blocks=blocks), _WIDTH, after).body(with_title=False)


def _remark(text: str) -> str:
    return f"<p><em>{text}</em></p>"


def _parts(letters: Sequence[str]) -> str:
    return f"part{'s' * (len(letters) > 1)} {', '.join(f'({letter})' for letter in letters)}"


def _total(marks: Mapping[str, fmpq]) -> str:
    return f"{float(sum(marks.values())):.10g}"


def _name(title: str) -> str:
    """Moodle deletes from a name whatever looks like a tag, and a name cannot hold entities."""
    return abridged(printable(" ".join(title.split())), _NAME_LENGTH).translate(str.maketrans("<>", "＜＞"))


def _category(name: str) -> _Question:
    """One slash would start a subcategory. A space, which Moodle trims, keeps a first slash from the path's own."""
    return {"type": "category", "category": f"$course$/{' ' * name.startswith('/')}{name.replace('/', '//')}"}


def _as_xml(questions: Sequence[_Question]) -> str:
    """HTML goes in CDATA sections, as Moodle's manual asks. It never holds `]]>`, since its text has `>` escaped."""
    document = minidom.Document()

    def added(parent: minidom.Document | minidom.Element, tag: str) -> minidom.Element:
        parent.appendChild(element := document.createElement(tag))
        return element

    root = added(document, "quiz")
    for question in questions:
        element = added(root, "question")
        for tag, text in question.items():
            if tag == "type":
                element.setAttribute(tag, text)
            elif tag in _HTML_TAGS:
                (holder := added(element, tag)).setAttribute("format", "html")
                added(holder, "text").appendChild(document.createCDATASection(text))
            else:
                holder = added(element, tag)
                (holder if tag == "defaultgrade" else added(holder, "text")).appendChild(document.createTextNode(text))
    return document.toprettyxml(indent="  ", encoding="UTF-8").decode()
