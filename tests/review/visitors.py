"""People at the review page, in Chromium. A page's clock stands still unless the test lets time pass."""

from contextlib import ExitStack

from playwright.sync_api import expect

from bot.review.web.app import create_app
from tests.servers.proxy import proxy, served

PHONE = {"viewport": {"width": 320, "height": 640}, "is_mobile": True, "has_touch": True}

expect.set_options(timeout=30_000)


class Visitors(ExitStack):
    def __init__(self, browser, settings):
        super().__init__()
        self._browser, self._settings, self.errors = browser, settings, []

    def visit(self, path="/", name="Ada", delay=0, **options):
        """A new browser on a page of its own, which decides under this name."""
        review = self._settings.review.model_copy(update={"name": name})
        app = create_app(self._settings.model_copy(update={"review": review}), public=False)
        url = self.enter_context(served(app))
        return self.open(self.enter_context(served(proxy(url, delay))) if delay else url, path, **options)

    def open(self, url, path="/", routed=False, **options):
        """A test that calls `page.route` must say `routed=True`.

        Chromium takes a moment to begin intercepting on a page that is open already, and requests get past meanwhile.
        """
        context = self.enter_context(self._browser.new_context(base_url=url, **options))
        page = context.new_page()
        if routed:
            page.route("/nothing", lambda route: route.abort())
        page.on("pageerror", lambda error: self.errors.append(error.message))
        page.on("console", lambda message: "Content Security" in message.text and self.errors.append(message.text))
        page.on("dialog", lambda it: it.accept() if it.type == "beforeunload" else self.errors.append(it.message))
        if options.get("java_script_enabled", True):
            page.clock.install(time=0)
            page.clock.pause_at(3600)
        page.goto(path)
        return Visitor(page)


class Visitor:
    def __init__(self, page):
        self.page, self.heading, self.last = page, page.locator("h1"), page.locator("#last")
        self.warnings = page.locator("#warnings")

    def press(self, *keys):
        """A number among the keys lets that many milliseconds pass."""
        for key in keys:
            self.page.clock.run_for(key) if isinstance(key, int) else self.page.keyboard.press(key)
        return self

    def read(self):
        """Wait for all replies, then take the time to read what is on the screen."""
        return self.answered().press(1000)

    def answered(self):
        self.page.wait_for_load_state()
        expect(self.last).not_to_have_attribute("aria-busy", "true")
        return self

    def button(self, name):
        return self.page.get_by_role("button", name=name)
