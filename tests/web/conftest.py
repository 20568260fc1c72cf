from contextlib import ExitStack
from functools import cache
from pathlib import Path

import pytest
from jinja2 import FileSystemBytecodeCache
from playwright.sync_api import sync_playwright

from craftwise.api.campaign import Campaign
from craftwise.web.app import create_app
from craftwise.web.server import serving
from scripts.browser import installed, launch
from tests.web.pages import Page

PHONE = {"width": 360, "height": 740}


@pytest.fixture
def campaign():
    """Not yet started: a test that needs it calls `campaign.new()`."""
    return Campaign(Path("campaign.craftwise").absolute(), seed=1)


@pytest.fixture(scope="session")
def compiled_templates(tmp_path_factory):
    return FileSystemBytecodeCache(tmp_path_factory.mktemp("templates"))


@pytest.fixture
def app(campaign, compiled_templates):
    app = create_app(campaign)
    app.jinja_env.bytecode_cache = compiled_templates
    app.testing = True
    return app


@pytest.fixture
def client(app):
    return app.test_client()


@pytest.fixture
def address(app):
    with serving(app) as port:
        yield f"http://127.0.0.1:{port}"


@pytest.fixture(scope="session")
def browsers():
    """Each is started when it is first asked for."""
    with sync_playwright() as playwright, ExitStack() as started:
        yield cache(lambda engine: started.enter_context(launch(playwright, engine)))


@pytest.fixture
def engine():
    """Tests that are marked `in_both_browsers` run in Firefox too."""
    return "chromium"


@pytest.fixture
def browser(browsers, engine):
    if not installed(engine):
        pytest.skip(f"this test needs {engine} on PATH")
    return browsers(engine)


@pytest.fixture
def scriptless(browser, address):
    with browser.new_context(base_url=address, viewport=PHONE, java_script_enabled=False) as context:
        yield context.new_page()


@pytest.fixture
def page(browser, address):
    """A phone's tab. A script error, a breach of the content policy or a server error fails the test."""
    faults = []
    with browser.new_context(base_url=address, viewport=PHONE) as context:
        page = context.new_page()
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("response", lambda reply: reply.status == 500 and faults.append(reply.url))
        yield page
    assert not faults


@pytest.fixture
def visit(client):
    return lambda address: Page(client, address)
