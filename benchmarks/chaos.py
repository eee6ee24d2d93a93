"""A seeded run of writes with lost replies, 429, maxlag, 5xx, expired sessions, concurrent edits and SIGKILL.

python -m benchmarks.chaos --items 1000 --seed 1
"""

import argparse
import os
import tempfile
from collections import Counter

from bot.settings import Settings
from bot.store.database import open_database
from tests.edits.chaos import Chaos
from tests.edits.operator import Operator
from tests.edits.site import open_site, open_wiki


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--items", type=int, default=1000, help="each takes one edit")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--appliers", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home, open_wiki() as wiki, open_site(wiki) as site:
        os.environ |= site.environment() | {"BORDERBOT_HOME": home, "BORDERBOT_DATABASE": f"sqlite:///{home}/chaos.db"}
        operator = Operator(open_database(Settings()), site.front.api_url)
        chaos = Chaos(site, operator, options.seed, kill_rate=0.04)
        chaos.set_up(options.items)
        chaos.run(options.appliers)
        findings = list(chaos.findings())
        summaries = [edit["comment"] for item in chaos.proposals for edit in site.bot_edits(item)]
        print("Injected:", dict(chaos.events.most_common()))
        print("Proposals:", dict(Counter(str(record.state) for record in operator.records())))
        print(f"Write requests: {len(site.front.writes)}; edits saved: {len(summaries)}", end=", ")
        print(f"of which repairs: {sum('Reconcile' in each for each in summaries)}")
    print(*findings, f"Faults found: {len(findings)}", sep="\n")
    return 1 if findings else 0


if __name__ == "__main__":
    raise SystemExit(main())
