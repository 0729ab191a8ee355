#!/usr/bin/env python3
"""Judges generated kernels on the test driver's perverse mode, which conforms.

It must pass them all. With one output moved just past its range, it must be blamed for 95%.
"""

import argparse
import collections
import json
import os
import pathlib
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from typing import Any

sys.dont_write_bytecode = True
import kernels  # noqa: E402

BLAMED_SHARE = 0.95
SHOWN = 40

Trial = dict[str, Any]


def configuration(build: pathlib.Path) -> str:
    """The second opinion is Oclgrind's, or where it lacks an option that of a twin that never moves."""
    listing = subprocess.check_output([build / "bugctl", "drivers", "--json", "--config", os.devnull])
    others = [d["name"] for d in json.loads(listing)["drivers"] if d["name"] != "oclgrind"]
    return "".join(f"[driver {name}]\ndisabled = yes\n" for name in others) + (
        f"[driver perverse]\nicd = {build}/tests/faulty/faulty.so\n"
        "env = FAULTY_RULE_1=perverse\nenv = FAULTY_RULE_2=move\n"
        "env = FAULTY_OPENCL=OpenCL 2.0\n"  # unsafe math has no bounds before that
        f"[driver twin]\nicd = {build}/tests/faulty/faulty.so\n"
        "env = FAULTY_RULE_1=perverse\nenv = FAULTY_PLATFORM=Twin\n"
        "env = FAULTY_OPENCL=OpenCL 2.0\n")


def run(build: pathlib.Path, folder: pathlib.Path, seeds: range, jobs: int) -> list[Trial]:
    config = folder / "clbugd.conf"
    config.write_text(configuration(build))
    for seed in seeds:
        (folder / f"{seed}.cl").write_text(kernels.case(seed))

    def share(job: int) -> list[Trial]:
        # A job's seeds lie side by side, since the kind of a kernel goes by its seed.
        own = seeds[job * len(seeds) // jobs:(job + 1) * len(seeds) // jobs]
        command = [str(build / "tests/perverse/trial"), str(config), *(f"{s}.cl" for s in own)]
        return [json.loads(line) for line in subprocess.check_output(command, cwd=folder).splitlines()]

    with ThreadPoolExecutor(jobs) as pool:
        return [trial for part in pool.map(share, range(jobs)) for trial in part]


def answer(trial: Trial, mode: str) -> str:
    return f"{trial[mode]['outcome']} {trial[mode]['verdict']}" if mode in trial else "all free"


def report(trials: list[Trial], mode: str, wanted: tuple[str, ...]) -> int:
    """Returns how many had a wanted answer."""
    others = [t for t in trials if answer(t, mode) not in wanted]
    for t in others[:SHOWN]:
        print(f"{t['case']}: {mode}: {answer(t, mode)}: {t.get(mode, {}).get('detail', '')}")
    counts = collections.Counter(answer(t, mode) for t in trials)
    print(f"{mode}: " + ", ".join(f"{n} {text}" for text, n in counts.most_common()))
    return len(trials) - len(others)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=pathlib.Path, help="the build folder")
    parser.add_argument("--count", type=int, default=10000, help="of kernels")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--keep", type=pathlib.Path, help="leave the cases in this folder")
    parser.add_argument("--no-moves", action="store_true", help="only see that it passes")
    args = parser.parse_args()
    if args.no_moves:
        os.environ["TRIAL_NO_MOVES"] = "1"
    if min(args.count, args.jobs) < 1:
        parser.error("--count and --jobs must be at least 1")
    with tempfile.TemporaryDirectory() as scratch:
        folder = (args.keep or pathlib.Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        trials = run(args.build.resolve(), folder, range(args.first, args.first + args.count),
                     min(args.jobs, args.count))

    # A `wrong` that some doubt has excused is a range that is too narrow all the same.
    passed = report(trials, "conforming", ("pass ok", "pass inconclusive"))
    total, determined, ranges = (sum(t["outputs"][key] for t in trials)
                                 for key in ("total", "determined", "ranges"))
    print(f"{determined} of {total} outputs are determined, {ranges} of them as ranges")
    if args.no_moves:
        return 0 if passed == args.count else 1
    blamed = report(trials, "moved", ("wrong driver-bug",))
    print(f"of {args.count} kernels, {passed} passed, and {blamed} were blamed once moved")
    return 0 if passed == args.count and blamed >= BLAMED_SHARE * args.count else 1


if __name__ == "__main__":
    sys.exit(main())
