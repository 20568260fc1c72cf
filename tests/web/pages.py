"""Reading pages and sending their forms, as a browser without JavaScript would."""

import time
from dataclasses import dataclass, field
from html.parser import HTMLParser

from werkzeug.datastructures import MultiDict

from craftwise.files.text import Source
from craftwise.web.app import create_app
from craftwise.web.guards import Share

BOOK = """
Oak Rod [1 Wood]
Iron Ingot [1 Metal]
Iron Plate [2 Metal]
Gold Bar [3 Metal, 3 Earth]
Shovel: [1 Wood, 3 Metal], Capacity 3, Core n/a
Anvil: [9 Metal], Capacity 3, Core n/a
Old Cart breaks into:
- Iron Plate x2
- Oak Rod x1
"""


def begin(campaign, stock="Oak Rod\nIron Ingot x3", book=BOOK, **options):
    campaign.new([Source("book.txt", book.encode())], [Source("stock.txt", stock.encode())], **options)


def held(campaign, owner=None):
    return {each.item: each.count for each in campaign.stock.list(owner).stock}


@dataclass
class Form:
    action: str
    values: MultiDict = field(default_factory=MultiDict)
    buttons: dict = field(default_factory=dict)
    names: set = field(default_factory=set)


class Page(HTMLParser):
    def __init__(self, client, address, reply=None):
        super().__init__()
        reply = reply or client.get(address, follow_redirects=True)
        while "data-progress" in reply.text:
            time.sleep(0.05)
            reply = client.get(reply.request.path, follow_redirects=True)
        self.client, self.status, self.html = client, reply.status_code, reply.text
        self.forms, self.links, self.tags, self._words, self._in = {}, [], [], [], {}
        self._every_form = []
        self.feed(reply.text)
        self.text = " ".join(" ".join(self._words).split())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self._in = given = dict(attributes)
        if tag == "form":
            self._form = Form(given["action"])
            self.forms.setdefault(given["action"].partition("#")[0], self._form)
            self._every_form.append(self._form)
        elif tag == "a":
            self.links.append(given["href"])
        elif tag == "button" and "name" in given:
            self._form.buttons[given["name"]] = given.get("value", "")
        elif tag == "input" and "name" in given:
            is_sent = given.get("type") not in ("radio", "checkbox", "file") or "checked" in given
            if is_sent:
                self._form.values.add(given["name"], given.get("value", "on"))
        if "name" in given and self._every_form:
            self._form.names.add(given["name"])

    def handle_data(self, data):
        self._words.append(data)
        if self.lasttag == "textarea" and "name" in self._in:
            self._form.values[self._in.pop("name")] = data.removeprefix("\n")

    def send(self, action, button=None, **typed):
        """Of several forms with this action, the first that has the button and the fields."""
        alike = (each for each in self._every_form if each.action.partition("#")[0] == action)
        form = next((each for each in alike if {button, *typed} - {None} <= each.names), self.forms[action])
        values = form.values.copy()
        for name, value in (typed | ({button: form.buttons[button]} if button else {})).items():
            values[name.replace("die_", "die-").replace("fell_", "fell-")] = value
        return Page(self.client, action, self.client.post(action, data=values, follow_redirects=True))

    def follow(self, part):
        return Page(self.client, next(link for link in self.links if part in link))

    def tap(self, *dice, **rituals):
        faces = {f"die_{place}": face for place, face in enumerate(dice, 1)}
        return self.send("/formula/roll", "tapped", **faces, **rituals)


def joined(app, token):
    client = app.test_client()
    client.get(f"/join?token={token}")
    return client


def gm_and_player(campaign):
    """Their browsers, at a shared table."""
    share = Share("localhost")
    app = create_app(campaign, share)
    app.testing = True
    return joined(app, share.gm_token), joined(app, share.token)
