"""Fuzz all that the firmware reads: lines, commands, settings, checkpoints, baselines and URLs.

    run.py [--inputs 1000000] [--guided 10000] [--seed N] [--corpus FOLDER]

First libFuzzer grows the corpus on CPython, guided by coverage, where every access is checked.
That is slow, so the bulk is seeded mutations of the corpus, on the Unix port between guard bytes.
The corpus, and any input that fails, stay in the folder for the next run.
"""

import argparse
import gc
import hashlib
import random
import subprocess
import sys
import time
from collections import Counter
from itertools import chain, islice
from pathlib import Path

from cfpmine_host.bundle import FIRMWARE, STANDIN
from cfpmine_host.runtime import find_micropython

HERE = Path(__file__).resolve().parent
sys.path += [str(FIRMWARE), str(STANDIN), str(HERE.parent / "firmware")]

# These read no input, and watching their loops would halve the pace.
UNGUIDED = [f"cfpmine.generated.narrow_{name}" for name in ("tree", "search")]

# Of each hundred mutations, so many go to each target. Those that boot a board are the slowest.
SHARES = {
    "feed": 12,
    "feed_levels": 10,
    "readings": 12,
    "means": 6,
    "uart": 3,
    "checked": 7,
    "console": 7,
    "settings_file": 4,
    "checkpoint": 15,
    "checkpoint_file": 2,
    "baseline": 14,
    "baseline_file": 1,
    "broker": 7,
}
BATCH = 5000
FOUND = "The fuzzer found a fault. Mend it, and add its input to fuzz_seeds.py."


def fuzz(options):
    """Runs in a process of its own, because libFuzzer never returns."""
    import atheris

    with atheris.instrument_imports(include=["cfpmine"], exclude=UNGUIDED):
        import fuzz_targets
    import fuzz_oracle

    gc.collect = lambda: 0  # the firmware asks for many, and CPython needs none
    atheris.Setup(options, lambda data: fuzz_oracle.check(data, fuzz_targets.observe(data)))
    atheris.Fuzz()


def grow(corpus, inputs, seed):
    options = [
        "fuzz",
        str(corpus),
        f"-runs={inputs}",
        f"-seed={seed}",
        f"-artifact_prefix={corpus}/",
        "-max_len=640",
        "-entropic_scale_per_exec_time=1",  # favour the quick inputs
        "-timeout=60",
    ]
    began, command = time.monotonic(), [sys.executable, "-c", f"import run; run.fuzz({options})"]
    if subprocess.run(command, cwd=HERE).returncode:
        sys.exit(FOUND)
    print(f"{inputs:,} guided inputs passed on CPython in {time.monotonic() - began:.0f} s.")


def mutate(micropython, corpus, count, seed):
    from fuzz_mutations import mutations
    from fuzz_replay import faults_on_port
    from fuzz_targets import unpack

    began, tally = time.monotonic(), Counter()
    known = [path.read_bytes() for path in sorted(corpus.iterdir())]
    inputs = chain(known, mutations(known, seed, count, SHARES))
    while batch := list(islice(inputs, BATCH)):
        for data, reason in faults_on_port(micropython, batch):
            (corpus / f"crash-{hashlib.sha1(data).hexdigest()}").write_bytes(data)
            sys.exit(f"{reason}\nThe input was {data!r}, and the seed {seed}.\n{FOUND}")
        tally.update(unpack(data)[0] for data in batch)
    print(
        f"The corpus of {len(known):,} and {count:,} mutations of it, from seed {seed}, passed on "
        f"the Unix port between guard bytes in {time.monotonic() - began:.0f} s:",
        ", ".join(f"{name} {inputs:,}" for name, inputs in tally.most_common()),
    )


def main():
    from fuzz_seeds import SEEDS

    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--inputs", type=int, default=1_000_000, help="on the Unix port")
    parser.add_argument("--guided", type=int, default=10_000, help="inputs on CPython")
    parser.add_argument("--seed", type=int, default=random.randrange(1, 1 << 30))
    parser.add_argument("--corpus", type=Path, default=HERE / "corpus")
    arguments = parser.parse_args()

    corpus = arguments.corpus.resolve()
    corpus.mkdir(exist_ok=True)
    for number, data in enumerate(SEEDS):
        (corpus / f"seed-{number}").write_bytes(data)
    if arguments.guided:
        grow(corpus, arguments.guided, arguments.seed)
    if micropython := find_micropython():
        mutate(micropython, corpus, arguments.inputs, arguments.seed)
    else:
        print("No mutations were run: this machine has no Unix port with viper.")


if __name__ == "__main__":
    main()
