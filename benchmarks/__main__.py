"""Run the course beside its peers: python -m benchmarks [job ...]. Each job prints Markdown."""

import argparse
import os
import sys
from importlib import import_module
from pathlib import Path

USUAL_JOBS = [
    "accuracy",
    "next_item",
    "speed",
    "knn_scale",
    "reading",
    "itemsets",
    "startup",
    "slider",
    "demos",
]
JOBS = [*USUAL_JOBS, "scale"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("jobs", nargs="*", metavar="job", help=f"{', '.join(JOBS)}; by default all but scale")
    arguments, options = parser.parse_known_args()
    for job in arguments.jobs:
        if job not in JOBS:
            parser.error(f"there is no job {job!r}; choose from {', '.join(JOBS)}")
    if options and arguments.jobs != ["scale"]:
        parser.error(f"only the job scale, run alone, takes options such as {options[0]}")
    # Equal threads for everyone. The libraries read these when they are first imported.
    for library in ("OMP", "OPENBLAS", "MKL", "NUMBA"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
    # Some jobs also run as scripts, so they import their neighbours by name and read their own options.
    sys.path.append(str(Path(__file__).parent))
    sys.argv[1:] = options
    for job in arguments.jobs or USUAL_JOBS:
        print(f"\n## {job}\n", flush=True)
        import_module(f"benchmarks.{job}").main()


if __name__ == "__main__":
    main()
