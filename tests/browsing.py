"""Pages in a real Chromium, watched for faults."""

import re
from contextlib import contextmanager


@contextmanager
def browsing(browser):
    """Yields a function that opens a page. One fails its test if it logs an error, breaks the security policy or
    asks another host for anything. Enter this after the server: a page that outlives it logs refused requests."""
    contexts, faults = [], []

    def opened(url, **options):
        contexts.append(browser.new_context(**options))
        page, origin = contexts[-1].new_page(), re.match(r"http://[^/]+", url)[0]
        page.set_default_timeout(60_000)
        page.on(
            "console",
            lambda message: (
                message.type == "error" and "status of 4" not in message.text and faults.append(message.text)
            ),
        )
        page.on("pageerror", faults.append)
        page.on("request", lambda request: request.url.startswith(origin) or faults.append(request.url))
        page.goto(url)
        return page

    try:
        yield opened
    finally:
        for context in contexts:
            context.close()
    assert faults == []
