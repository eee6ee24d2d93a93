"""Debian's MediaWiki on SQLite under `php -S`: one process that serves any number of small wikis."""

import itertools
import json
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import requests

from tests.servers.process import ServerProcess, free_port, program

INSTALLED = Path("/usr/share/mediawiki")
PHP = Path(__file__).parent / "php"
LONG_AGO = 365
"""Days. Unless a test says otherwise, its pages have long passed the age rule."""
AS_DATE = "printf('%.4s-%.2s-%.2s %.2s:%.2s:%.2s', {})".format(
    ", ".join(f"substr(CAST(rev_timestamp AS TEXT), {start})" for start in (1, 5, 7, 9, 11, 13))
)


class WikiFarm:
    def __init__(self, folder):
        assert INSTALLED.is_dir(), "The tests need MediaWiki: apt-get install mediawiki php-cli php-sqlite3"
        self.folder, self.port = folder, free_port()
        self.env = {"WIKI_FARM": str(folder), "MW_INSTALL_PATH": str(INSTALLED), "PATH": os.environ["PATH"]}
        self._numbers = itertools.count(1)
        self._blank = folder / "blank"
        self._blank.mkdir()
        options = ["--dbtype=sqlite", "--dbname=wiki", f"--dbpath={self._blank}", f"--confpath={self._blank}"]
        self.maintain("install", *options, "--pass=a password for tests", "Test", "Admin")
        self.env["MW_CONFIG_FILE"] = str(PHP / "LocalSettings.php")
        php = [program("php", "php-cli"), "-d", "opcache.enable_cli=1", "-d", "display_errors=0"]
        command = [*php, "-S", f"127.0.0.1:{self.port}", "-t", INSTALLED, PHP / "router.php"]
        self._process = ServerProcess(command, self.port, folder / "log", self.env)

    def maintain(self, script, *arguments, **env):
        command = [program("php", "php-cli"), INSTALLED / "maintenance" / f"{script}.php", *arguments]
        done = subprocess.run(command, env=self.env | env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    def new_wiki(self):
        folder = self.folder / f"wiki{next(self._numbers)}"
        folder.mkdir()
        shutil.copy(self._blank / "wiki.sqlite", folder)
        return MediaWiki(self, folder)

    def stop(self):
        self._process.stop()


class MediaWiki:
    """An empty wiki at `api_url`. `requests` lists what others than this object asked of it."""

    def __init__(self, farm, folder):
        self._farm, self._folder = farm, folder
        self._options = {"items": {}}
        self.api_url = f"http://127.0.0.1:{farm.port}/{folder.name}/api.php"
        self.cap_replies(12 * 2**20)
        self.forget_requests()

    def put(self, title, wikitext, item=None, days_ago=LONG_AGO):
        """Create or change a page, which belongs to `item`. Returns the revision id."""
        if item:
            self._options["items"][title] = item
            self._save_options()
        edit = self._call(action="edit", title=title, text=wikitext, token="+\\")["edit"]
        self._backdate(days_ago, f"rev_id = {edit.get('newrevid', 0)}")
        return edit.get("newrevid")

    def undo(self, title, revision, days_ago=0, tagged=True):
        """Revert one revision, and run the job that tags it as reverted."""
        edit = self._call(action="edit", title=title, undo=revision, token="+\\")["edit"]
        if tagged:
            self.maintain("runJobs", "--type=revertedTagUpdate")
        self._backdate(days_ago, f"rev_id = {edit['newrevid']}")
        return edit["newrevid"]

    def let_days_pass(self, days):
        self._backdate(days, "true")

    def _backdate(self, days, which):
        moved = f"strftime('%Y%m%d%H%M%S', {AS_DATE}, '-{days} days')"
        with closing(sqlite3.connect(self._folder / "wiki.sqlite", timeout=60)) as database, database:
            database.execute(f"UPDATE revision SET rev_timestamp = {moved} WHERE {which}")

    def redirect(self, title, target, item=None):
        return self.put(title, f"#REDIRECT [[{target}]]", item)

    def put_shape(self, title, geojson, days_ago=LONG_AGO):
        """Create a map page as Commons has them; `title` is like `Data:France.map`."""
        return self.put(title, json.dumps({"license": "CC0-1.0", "data": geojson}), days_ago=days_ago)

    def cap_replies(self, size):
        """Make the wiki cut its replies at `size` bytes, and offer a continuation."""
        self._options["max_reply_bytes"] = size
        self._save_options()

    def add_bot_password(self, name, password):
        """Let `Admin@name` log in. MediaWiki wants 32 or more of the characters 0-9 and a-w."""
        arguments = [f"--appid={name}", "--grants=basic,editpage,createeditmovepage", "Admin", password]
        self.maintain("createBotPassword", *arguments)

    def maintain(self, script, *arguments):
        self._farm.maintain(script, *arguments, WIKI_FOLDER=str(self._folder))

    @property
    def requests(self):
        """A dict for each request, with `method`, `user_agent` and `params`."""
        return [json.loads(line) for line in (self._folder / "requests.jsonl").read_text().splitlines()]

    def forget_requests(self):
        (self._folder / "requests.jsonl").write_text("")

    def _save_options(self):
        (self._folder / "options.json").write_text(json.dumps(self._options))

    def _call(self, **params):
        reply = requests.post(
            self.api_url, params | {"format": "json"}, headers={"User-Agent": "test-setup"}, timeout=60
        )
        assert reply.ok, reply.text
        assert "error" not in reply.json(), reply.text
        return reply.json()
