"""Runs scenarios on a real Airflow, and writes what happened into their JSON files.

A scenario with the key `trigger` is for Airflow 2: see e2e/python/testdata/scenarios/README.md.
One with the key `runs` is for Airflow 3: see e2e/airflow3/testdata/scenarios/README.md.

Airflow starts once for all of them, on loopback and in a folder of its own. Its database is a throwaway PostgreSQL, since
on SQLite Airflow 2 runs one task at a time, and Airflow 3 deadlocks when several report at once.
"""

import argparse
import shutil
import signal
import tempfile
from pathlib import Path

from recorder import airflow2, airflow3, files
from recorder.services import TOOLS, running_postgres

RECORDERS = {2: airflow2.record, 3: airflow3.record}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scenarios", nargs="+", type=Path, metavar="NAME.json")
    parser.add_argument("--airflow", type=Path, metavar="PROGRAM", help="(default: the one in .tools)")
    parser.add_argument("--timeout", type=float, default=600, metavar="SECONDS", help="of each wait (default: 600)")
    parser.add_argument("--keep-logs", action="store_true", help="also when all goes well")
    args = parser.parse_args()
    scenarios = files.load(args.scenarios)
    versions = {2 if "trigger" in scenario else 3 for scenario in scenarios.values()}
    if len(versions) > 1:
        parser.error("some scenarios are for Airflow 2 and some for Airflow 3; record each kind on its own")
    version = versions.pop()
    program = args.airflow or TOOLS / f"airflow{version}/bin/airflow"
    if not program.is_file():
        parser.error(f"{program} is missing; run `make .tools/airflow{version}/installed`, or name another with --airflow")

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that Airflow is stopped too.
    home = Path(tempfile.mkdtemp(prefix="airflow-"))
    files.install(scenarios, home)
    print(f"Airflow's logs are in {home}, which stays if anything goes wrong.", flush=True)
    with running_postgres() as database:
        complete = RECORDERS[version](scenarios, program.absolute(), home, database, args.timeout)
    if not complete:
        return 1
    if not args.keep_logs:
        shutil.rmtree(home)
    return 0
