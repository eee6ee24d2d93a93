import re
import subprocess
from pathlib import Path

import pytest

from tests.servers.practice import practice_wikis

PAGE = Path(__file__).parents[2] / "docs" / "walk-through.md"
JUDGE_ALL = "sed -i 's/,,,/,right,,/' check.csv"


@pytest.mark.slow
def test_the_commands_of_the_walk_through_lead_to_flagged_edits():
    """Those in `console` blocks need a person."""
    script = "".join(re.findall(r"```sh\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL))
    script = script.replace("borderbot import check.csv", f"{JUDGE_ALL}\nborderbot import check.csv")
    with practice_wikis() as (environment, wikidata):
        done = subprocess.run(["bash", "-exc", script], env=environment, capture_output=True, text=True, timeout=900)
        assert done.returncode == 0, done.stdout + done.stderr
        borders = wikidata.entity("Q142")["claims"]["P47"]
        [belgium] = [each for each in borders if each["mainsnak"]["datavalue"]["value"]["id"] == "Q31"]
        assert [snak["datavalue"]["value"]["id"] for snak in belgium["qualifiers"]["P654"]] == ["Q6497686"]
        assert (wikidata.writes[0].params["assert"], wikidata.writes[-1].params["assert"]) == ("user", "bot")
    assert "Test edits" in Path("request.wiki").read_text("utf-8")
    assert re.search(r"edits ===\n'''0 of [1-9]\d* wrong: 0.0% \(95% interval", Path("request.wiki").read_text("utf-8"))
