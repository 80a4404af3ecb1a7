"""A small model of how Moodle imports and marks a file. It shares no code with the writer."""

import re
from dataclasses import dataclass
from html.parser import HTMLParser
from xml.etree import ElementTree

# Wider than Moodle's own pattern, so that anything which might be taken for a field shows up as one.
FIELD = re.compile(r"\{([0-9]*):([A-Z_]+):(.*?)\}", re.DOTALL)
NUMBER = r"-?[0-9]+(?:\.[0-9]*)?"


@dataclass
class Field:
    weight: int
    kind: str
    body: str

    @property
    def right(self):
        if self.kind == "NUMERICAL":
            return re.fullmatch(f"=({NUMBER}):{NUMBER}", self.body)[1]
        (chosen,) = (choice[1:] for choice in self.body.split("~") if choice.startswith("="))
        return chosen

    def accepts(self, response):
        if self.kind == "MULTICHOICE":
            return response == self.right
        # Moodle reads the number at the start, and takes the rest for a unit.
        typed = re.match(NUMBER, response)
        centre, tolerance = map(float, self.body[1:].split(":"))
        return bool(typed) and centre - tolerance <= float(typed[0]) <= centre + tolerance


class Question:
    def __init__(self, element, category):
        self.kind, self.category, self.name = element.get("type"), category, element.findtext("name/text")
        self.text, self.feedback = element.findtext("questiontext/text"), element.findtext("generalfeedback/text")
        self.out_of, self.for_marker = float(element.findtext("defaultgrade")), element.findtext("graderinfo/text")
        self.parts = {}
        opening, *rest = re.split(r"<strong>\(([a-z])\)</strong>", self.text)
        assert not FIELD.search(opening)
        for letter, text in zip(rest[::2], rest[1::2]):
            if found := FIELD.findall(text):
                self.parts[letter] = [Field(int(weight), kind, body) for weight, kind, body in found]
        self.fields = [field for part in self.parts.values() for field in part]
        assert element.find("questiontext").get("format") == "html"
        assert "{#" not in self.text, "Moodle keeps this for the places of fields"
        assert self.kind == ("cloze" if self.fields else "essay")
        assert all(field.weight > 0 and field.right for field in self.fields)
        assert sum(field.weight for field in self.fields) < 100_000

    def mark(self, responses):
        """The responses are lists, by the letters of the parts."""
        pairs = (pair for letter, own in responses.items() for pair in zip(self.parts[letter], own, strict=True))
        earned = sum(field.weight for field, response in pairs if field.accepts(response))
        return self.out_of * earned / sum(field.weight for field in self.fields)


def imported(xml):
    assert xml.startswith("<?xml ")
    questions, category = [], None
    for element in ElementTree.fromstring(xml):
        if element.get("type") == "category":
            context, name = re.split("(?<!/)/(?!/)", element.findtext("category/text"))
            assert context == "$course$"
            category = name.replace("//", "/").strip()
        else:
            questions.append(Question(element, category))
    return questions


class Page(HTMLParser):
    """What a browser makes of some HTML. MathJax looks for its delimiters within each run of text."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.runs = set(), []
        self.feed(html)
        self.close()
        self.text = "".join(self.runs)
        self.formulas = [found for run in self.runs for found in re.findall(r"\\\(.*?\\\)|\\\[.*?\\\]|\$\$", run)]

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.runs.append(data)
