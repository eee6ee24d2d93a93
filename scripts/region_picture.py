"""Take docs/place.png and docs/region.png: a region is accepted on the review page and written to a practice wiki.

Run from the checkout: python -m scripts.region_picture SNAPSHOT BOUNDARIES FIELD=PROPERTY
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.command import BORDERBOT
from tests.review.chromium import chromium
from tests.review.samples import review_page
from tests.servers.practice import EUROPE, practice_wikis
from tests.snapshots import read_lines

DOCS = Path(__file__).parents[1] / "docs"
WIDTH = 1120


def borderbot(*arguments: object) -> None:
    subprocess.run([BORDERBOT, *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)


def accept_everything(request, url: str) -> None:
    """The clear proposals by their sample, and each other one as proposed."""
    while (sample := request.get(f"{url}/coverage/sample.json").json())["total"]:
        request.post(f"{url}/accept-clear", form={"token": sample["token"], "drawn": sample["drawn"]}, timeout=0)
    while left := request.get(f"{url}/coverage/borders.json").json()["borders"]:
        for border in left:
            request.post(f"{url}/approve", form={"token": sample["token"], "seen": border["seen"]}, max_redirects=0)


def main(snapshot: str, boundaries: str, key: str) -> None:
    with practice_wikis() as (environment, wikidata), chromium() as browser:
        os.environ.clear()
        os.environ.update(environment, BORDERBOT_EDITING__PER_MINUTE="60000", BORDERBOT_EDITING__TRIAL_EDITS="100000")
        home = Path(environment["BORDERBOT_HOME"])
        copy = shutil.copytree(snapshot, home / "snapshot")
        (copy / "snapshot.json").write_text(json.dumps({"wiki": wikidata.api_url}))
        for entity in read_lines(copy / "entities.jsonl"):
            wikidata.add_entity(entity)
        data_set = EUROPE  # any item that the practice wiki has
        borderbot(
            "run", "--task=map", "--snapshot", copy, "--boundaries", boundaries, "--key", key, "--source", data_set
        )
        with review_page(home) as url:
            page = browser.new_page(viewport={"width": WIDTH, "height": 800}, device_scale_factor=1.5)
            middling = page.request.get(f"{url}/coverage.json?after=200").json()["places"][0]["subject"]
            page.goto(f"{url}/places/{middling}")
            page.screenshot(path=DOCS / "place.png", animations="disabled")
            accept_everything(page.request, url)
            borderbot("apply", "--write", "--max-edits", 100_000)
            page.goto(f"{url}/coverage")
            top, picture = (page.locator(part).bounding_box() for part in (".tiles", ".progress"))
            clip = {
                "x": 0,
                "y": top["y"] - 12,
                "width": WIDTH,
                "height": picture["y"] + picture["height"] - top["y"] + 24,
            }
            page.screenshot(path=DOCS / "region.png", full_page=True, clip=clip)


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) == 4 else sys.exit(__doc__)
