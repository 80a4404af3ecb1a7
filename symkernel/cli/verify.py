"""`symkernel verify`."""

from __future__ import annotations

import json
from argparse import Namespace
from functools import partial

from symkernel.problems import entries
from symkernel.problems.certificates import load_certificate
from symkernel.problems.problem_files import as_toml
from symkernel.typeset.text import verdict_text
from symkernel.verbs.checking import within
from symkernel.verbs.verifying import verify


def run(options: Namespace) -> int:
    seconds, certificate = entries.duration(options.seconds), load_certificate(options.file)
    goal = certificate.goal
    verdict = within(goal, partial(verify, certificate), seconds)
    # The statement is printed from what was read, and never from the file's own text.
    keys = goal.problem.keys() | {"claims": [goal.claim.text]}
    keys |= {"drop": sorted(goal.claim.dropped)} if goal.claim.dropped else {}
    if options.json:
        print(json.dumps({"problem": keys, "claims": [verdict.as_dict()]}, indent=1))
    else:
        print(verdict_text(verdict, shorten=str))
        print("  The statement, as a problem file:", *(f"    {line}" for line in as_toml(keys).splitlines()), sep="\n")
    return 0 if verdict else 1
