"""For `gunicorn bot.review.wsgi:app`. It cannot know who can reach it, so it always requires the login."""

import sys

from bot.review.web.app import create_app
from bot.settings.loading import load_settings
from bot.util.errors import Failure

GUNICORN_APP_LOAD_ERROR = 4
"""A worker that ends with this status makes gunicorn stop, rather than start it again and again."""

try:
    app = create_app(load_settings(), public=True)
except Failure as failure:
    print(f"borderbot: {failure}", file=sys.stderr)
    sys.exit(GUNICORN_APP_LOAD_ERROR)
