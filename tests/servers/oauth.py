"""An OAuth 2 provider on loopback, with the paths and the profile of MediaWiki's OAuth extension."""

import base64
import hashlib
import secrets
import threading
from urllib.parse import urlencode

from flask import Flask, redirect, request
from werkzeug.serving import make_server

CLIENT_ID, CLIENT_SECRET = "review-page", "client-secret"


def account(name="Ada", groups=("*", "user", "autoconfirmed"), blocked=False):
    return {"sub": "17", "username": name, "groups": list(groups), "blocked": blocked, "editcount": 500}


class Provider:
    """Whoever comes to authorize is `profile`, and agrees at once. `agents` has each API call's User-Agent."""

    def __init__(self):
        self.profile, self.agents, self.broken = account(), {}, False
        self._codes, self._tokens = {}, {}
        app = Flask(__name__)
        app.get("/w/rest.php/oauth2/authorize")(self._authorize)
        app.post("/w/rest.php/oauth2/access_token")(self._access_token)
        app.get("/w/rest.php/oauth2/resource/profile")(self._profile)
        self._server = make_server("127.0.0.1", 0, app, threaded=True)
        self.url = f"http://127.0.0.1:{self._server.port}/w/rest.php"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def stop(self):
        self._server.shutdown()

    def _authorize(self):
        asked = request.args
        if (asked["client_id"], asked["response_type"], asked["code_challenge_method"]) != (CLIENT_ID, "code", "S256"):
            return {"error": "invalid_request"}, 400
        code = secrets.token_hex()
        self._codes[code] = self.profile, asked["code_challenge"], asked["redirect_uri"]
        return redirect(f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}")

    def _access_token(self):
        self.agents["access_token"] = request.user_agent.string
        if (request.authorization.username, request.authorization.password) != (CLIENT_ID, CLIENT_SECRET):
            return {"error": "invalid_client"}, 401
        profile, *expected = self._codes.pop(request.form["code"], (None,))
        digest = hashlib.sha256(request.form["code_verifier"].encode()).digest()
        if expected != [base64.urlsafe_b64encode(digest).decode().rstrip("="), request.form["redirect_uri"]]:
            return {"error": "invalid_grant"}, 400
        token = secrets.token_hex()
        self._tokens[token] = profile
        return {"access_token": token, "token_type": "Bearer", "expires_in": 14400}

    def _profile(self):
        self.agents["profile"] = request.user_agent.string
        return ("<html>Wikimedia Error</html>", 503) if self.broken else self._tokens[request.authorization.token]
