"""Examine generated packs for longer than the tests do. Run it from the folder `tests`.

python -m generated.explore MINUTES [FIRST_SEED]    that much CPU time, by default from a new seed
python -m generated.explore 0 SEED                  print one seed's packs, cut down, and the fault
"""

import gc
import random
import signal
import sys
import time
import traceback
from collections import Counter

from generated.packs import packs_from
from generated.properties import examine

ORDERS = 24
HANG = 60
"""CPU seconds for one game."""


class Hang(BaseException):
    pass


def _interrupt(*_):
    raise Hang(f"a game takes more than {HANG} seconds")


def fault_in(texts, seed, tally, orders=ORDERS):
    signal.setitimer(signal.ITIMER_VIRTUAL, HANG)
    try:
        examine(texts, seed, tally, orders)
    except (Exception, Hang) as error:
        return error
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return None


def sort_of(fault):
    return f"{type(fault).__name__}: {str(fault).partition(chr(10))[0].partition(':')[0]}"


def cut_down(texts, seed, fault, orders):
    """Leave out each line of the rules, with its block, if the same sort of fault remains."""
    texts = list(texts)
    for margin, number in [(m, n) for m in (2, 6, 10, 2) for n in range(len(texts))[::-1]]:
        lines = texts[number].splitlines()
        end = len(lines)
        for at in range(end - 1, lines.index("rules: |"), -1):
            indent = len(lines[at]) - len(lines[at].lstrip())
            if indent == margin:
                fewer = lines[:at] + lines[end:]
                tried = [*texts[:number], "\n".join(fewer) + "\n", *texts[number + 1 :]]
                found = fault_in(tried, seed, Counter(), orders)
                if found and sort_of(found) == sort_of(fault):
                    texts, lines, fault = tried, fewer, found
            end = at if indent <= margin else end
    return texts, fault


def show(seed):
    texts, tally = packs_from(random.Random(seed)), Counter()
    if fault := fault_in(texts, seed, tally):
        texts, fault = cut_down(texts, seed, fault, tally["orders"] + tally["orders that fail"] + 1)
    print(*texts, sep="---\n")
    if fault:
        traceback.print_exception(fault)
    return bool(fault)


def explore(minutes, first):
    tally, seed = Counter(), first
    while time.process_time() < 60 * minutes:
        if fault := fault_in(packs_from(random.Random(seed)), seed, tally):
            tally["faults"] += 1
            print(f"seed {seed}: {sort_of(fault)}", flush=True)
        seed += 1
    print(f"seeds {first} to {seed - 1}, in {time.process_time() / 60:.1f} CPU minutes")
    print(*(f"{count:>9,} {what}" for what, count in tally.items()), sep="\n")
    return bool(tally["faults"])


if __name__ == "__main__":
    gc.set_threshold(200_000)
    signal.signal(signal.SIGVTALRM, _interrupt)
    minutes = float(sys.argv[1])
    seed = int(sys.argv[2]) if sys.argv[2:] else random.randrange(10**9)
    sys.exit(explore(minutes, seed) if minutes else show(seed))
