import mimetypes

import pytest

from craftwise.web.app import create_app
from craftwise.web.guards import MAX_FORM_FIELDS, MAX_REQUEST_BYTES, Share
from tests.web.pages import begin, held

ONE_MORE = {"once": "a", "name": "Oak Rod", "owner": "", "by": "1"}


@pytest.mark.parametrize("host", ["example.test", "localhost.example.test", "127.0.0.1.example.test:80"])
def test_a_foreign_host_learns_nothing(client, campaign, host):
    begin(campaign)
    reply = client.get("/bags", headers={"Host": host})
    assert reply.status_code == 400
    assert "Oak Rod" not in reply.text


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://example.test"},
        {"Origin": "http://localhost:9999"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_site_cannot_write(client, campaign, headers):
    begin(campaign, "Oak Rod")
    assert client.post("/bags/step", data=ONE_MORE, headers=headers).status_code == 403
    assert held(campaign) == {"Oak Rod": 1}
    client.post("/bags/step", data=ONE_MORE, headers={"Origin": "http://localhost"})
    assert held(campaign) == {"Oak Rod": 2}


@pytest.mark.parametrize(
    "back", ["//example.test", "/\\example.test", "http://example.test//a", "/\t/a", "\n"]
)
def test_a_form_never_leads_off_the_page(client, back):
    location = client.post("/party/as", data={"crafter": "", "back": back}).location
    assert location.startswith("/")
    assert not location.startswith(("//", "/\\", "/\t"))


def test_a_shared_table_admits_only_its_link(campaign):
    begin(campaign, "Oak Rod")
    share = Share("127.0.0.2")
    client = create_app(campaign, share).test_client()
    for address in ("/", "/bags", "/party", "/bags/export.csv", "/nowhere", "/join", "/join?token=é"):
        reply = client.get(address)
        assert reply.status_code == 403
        assert "Oak Rod" not in reply.text
        assert share.token not in reply.text
    assert client.post("/bags/step", data=ONE_MORE).status_code == 403
    assert client.get(f"/join?token={share.token}").location == "/"
    assert "Oak Rod" in client.get("/bags").text
    assert "The link as a QR code" in client.get("/party").text


def test_too_large_an_upload_is_refused_with_the_limit(client, campaign):
    begin(campaign)
    reply = client.post(
        "/loot", data=b"text=" + b"a" * MAX_REQUEST_BYTES, mimetype="application/x-www-form-urlencoded"
    )
    assert reply.status_code == 413
    assert "25 MB" in reply.text


@pytest.mark.parametrize(
    "address",
    ["/formula", "/formula?name=Oak+Rod", "/bags/item?name=x", "/journal?before=-1", "/?uses=Gold+Bra"],
)
def test_a_bad_address_gets_a_message(visit, campaign, address):
    begin(campaign)
    page = visit(address)
    assert page.status == 400
    assert "--" not in page.text


@pytest.mark.parametrize("kind", ["application/x-www-form-urlencoded", "multipart/form-data", "query"])
def test_every_kind_of_form_has_the_limit_on_fields(client, kind):
    def status(fields):
        data = {"crafter": ["Di"] * fields}
        if kind == "query":
            return client.get("/bags", query_string=data).status_code
        return client.post("/party/as", data=data, content_type=kind).status_code

    assert status(MAX_FORM_FIELDS) < 400
    assert status(MAX_FORM_FIELDS + 1) == 413


def test_scripts_styles_and_icons_keep_their_types_whatever_the_system_says(client, monkeypatch):
    monkeypatch.setattr(mimetypes, "guess_type", lambda *_: ("text/plain", None))
    types = [client.get(f"/static/{name}").mimetype for name in ("page.js", "base.css", "icons.svg")]
    assert types == ["text/javascript", "text/css", "image/svg+xml"]
