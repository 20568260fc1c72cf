"""Filling in the page's forms through Flask's client, as a browser without scripts would."""

from dataclasses import dataclass, field
from html.parser import HTMLParser
from io import BytesIO
from time import sleep

VOID = {"input", "meta", "link", "img", "br"}


@dataclass
class Element:
    tag: str
    attributes: dict
    parent: "Element | None" = field(repr=False)
    content: list = field(default_factory=list, repr=False)

    def all(self, *tags, **attributes):
        found = []
        for each in self.content:
            if isinstance(each, Element):
                if (not tags or each.tag in tags) and attributes.items() <= each.attributes.items():
                    found.append(each)
                found += each.all(*tags, **attributes)
        return found

    def one(self, *tags, **attributes):
        (found,) = self.all(*tags, **attributes)
        return found

    @property
    def raw_text(self):
        return "".join(each if isinstance(each, str) else each.raw_text for each in self.content)

    @property
    def text(self):
        return " ".join(self.raw_text.split())

    @property
    def in_view(self):
        closed = self.tag == "details" and "open" not in self.attributes
        return not closed and (self.parent is None or self.parent.in_view)

    @property
    def value(self):
        """What an input sends, or None."""
        if self.tag == "textarea":
            return self.raw_text.replace("\n", "\r\n")
        if self.tag == "select":
            return (self.all("option", selected=None) or self.all("option"))[0].attributes["value"]
        kind = self.attributes.get("type")
        if kind == "file" or (kind == "checkbox" and "checked" not in self.attributes):
            return None
        return self.attributes.get("value", "on")


class _Parser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.root = self.at = Element("", {}, None)

    def handle_starttag(self, tag, attributes):
        self.at.content.append(element := Element(tag, dict(attributes), self.at))
        if tag not in VOID:
            self.at = element

    def handle_endtag(self, tag):
        assert self.at.tag == tag, f"</{tag}> closes <{self.at.tag}>"
        self.at = self.at.parent

    def handle_data(self, data):
        self.at.content.append(data)


def parsed(html):
    parser = _Parser()
    parser.feed(str(html))
    return parser.root


class Sheet:
    """One page as it was served. Pressing a button gives the next, and leaves this one to be used again."""

    def __init__(self, client, reply):
        while reply.request.path.startswith("/working/") and b"data-progress" in reply.data:
            sleep(0.05)
            reply = client.get(reply.request.path, follow_redirects=True)
        self.client, self.reply = client, reply
        self.root = parsed(reply.text if reply.mimetype == "text/html" else "")

    @classmethod
    def at(cls, client, address, **query):
        return cls(client, client.get(address, query_string=query, follow_redirects=True))

    def press(self, label, typed=None):
        """`label` is a button's text or value; a typed None unticks a box."""
        button = next(e for e in self.root.all("button") if label in (e.text, e.attributes.get("value")))
        form = self.root.one("form", id=button.attributes["form"]) if "form" in button.attributes else button
        while form.tag != "form":
            form = form.parent
        data = {each.attributes["name"]: each.value for each in form.all("input", "select", "textarea")}
        assert set(typed or ()) <= set(data)
        data |= typed or {}
        if "name" in button.attributes:
            data[button.attributes["name"]] = button.attributes["value"]
        data = {name: value for name, value in data.items() if value is not None}
        return Sheet(
            self.client, self.client.post(form.attributes["action"], data=data, follow_redirects=True)
        )

    def upload(self, data, name="mine.toml"):
        return self.press("open", {"file": (BytesIO(data.encode() if isinstance(data, str) else data), name)})

    def input(self, name):
        return self.root.one("input", "select", "textarea", name=name)

    @property
    def errors(self):
        """By the name of the input that each describes."""
        return {
            each.attributes["name"]: self.root.one(id=each.attributes["aria-describedby"]).text
            for each in self.root.all(**{"aria-invalid": "true"})
        }

    @property
    def text(self):
        return self.root.one("main").text

    @property
    def answer(self):
        return self.root.one(id="answer")
