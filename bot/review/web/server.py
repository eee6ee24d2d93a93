"""Serving the review page."""

import logging
import signal
import socket
from collections.abc import Callable

from flask import Flask
from werkzeug.serving import make_server

from bot.review.web.app import create_app
from bot.settings import Settings
from bot.settings.wikis import LOOPBACK
from bot.util.errors import Failure


def serve(settings: Settings, host: str, port: int, announce: Callable[[str], None]) -> None:
    """Serve until a signal comes. `announce` gets the page's address."""
    public = host not in LOOPBACK or bool(settings.review.client_id)
    app = create_app(settings, public=public)
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise Failure(f"cannot listen on {host}, port {port}: {error.strerror}; choose another with --port") from None
    with listener:
        port = listener.getsockname()[1]
        if public:
            announce(str(settings.review.url))
            app.extensions["borderbot"].engine.dispose()  # no connection may cross the fork
            _under_gunicorn(app, listener.detach())
        else:  # gunicorn does not run on Windows, where editors try dry runs too
            logging.getLogger("werkzeug").setLevel(logging.WARNING)
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            server = make_server(host, port, app, threaded=True, fd=listener.fileno())
            announce(f"http://{f'[{host}]' if ':' in host else host}:{port}/")
            server.serve_forever()


def _under_gunicorn(app: Flask, descriptor: int) -> None:
    from gunicorn.app.base import BaseApplication

    class Application(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            options = {
                "bind": f"fd://{descriptor}",
                "threads": 4,
                "graceful_timeout": 10,
                "control_socket_disable": True,
            }
            for name in options.keys() & self.cfg.settings.keys():
                self.cfg.set(name, options[name])

        def load(self) -> Flask:
            return app

    Application().run()
