"""Take docs/card.png from the demo, in Chromium. Run from the checkout: python -m scripts.card_picture"""

import os
import subprocess
import tempfile
from pathlib import Path

from tests.command import BORDERBOT
from tests.review.chromium import chromium
from tests.review.samples import review_page

PICTURE = Path(__file__).parents[1] / "docs" / "card.png"


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["BORDERBOT_HOME"] = home
        subprocess.run([BORDERBOT, "demo"], check=True, stdout=subprocess.DEVNULL, cwd=home)
        with review_page(Path(home)) as url, chromium() as browser:
            page = browser.new_page(viewport={"width": 1120, "height": 900}, device_scale_factor=1.5)
            contradicted = page.request.get(f"{url}/index.json?reason=the map contradicts it").json()["card"]
            page.goto(f"{url}/?after={contradicted['id'] - 1}")
            card = page.locator(".card").bounding_box()
            page.screenshot(
                path=PICTURE,
                animations="disabled",
                clip={"x": 0, "y": 0, "width": 1120, "height": card["y"] + card["height"] + 16},
            )
    print(PICTURE)


if __name__ == "__main__":
    main()
