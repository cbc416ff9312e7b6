"""What counts as a copy of a dataset's sentence or item, and as its answer. `docs/matching.md` states the rules.

`matcher.py` leads through the steps: seed and align (`kernels`), compare (`copies`), read the answer (`answers`), and
weigh the support of short copies (`support`). `join` puts the sentences that a scan rebuilt through the same steps.
"""

RULES = 2  # the version of the rules. A change to it makes every scan due again; the view `current_passes` has it too.

NEIGHBOUR = 20  # the weight from which one neighbour supports a copy, and from which that may be edited
SHORTEST = 25  # the weight from which a sentence is searched for alone
LONG = 50  # the weight from which a copy needs no support
