"""The system's browsers under Playwright, kept off the internet, for the page's tests and its screenshot."""

import shutil

from playwright.sync_api import Browser, Playwright

CHROMIUM_OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.*, EXCLUDE localhost",
]
FIREFOX_OFFLINE = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
}


def installed(engine: str) -> str | None:
    return shutil.which(engine) or shutil.which(f"{engine}-esr")


def launch(playwright: Playwright, engine: str = "chromium") -> Browser:
    if engine == "chromium":
        return playwright.chromium.launch(executable_path=installed(engine), args=CHROMIUM_OFFLINE)
    # This channel drives a stock Firefox, through WebDriver BiDi.
    return playwright.firefox.launch(
        channel="moz-firefox", executable_path=installed(engine), firefox_user_prefs=FIREFOX_OFFLINE
    )
