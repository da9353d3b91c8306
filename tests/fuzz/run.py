"""Fuzz the line, command and settings parsers, then replay the corpus on the Unix port.

    run.py [--inputs 1000000] [--seed N] [--corpus FOLDER]

The corpus, and any input that fails, stay in the folder for the next run.
"""

import argparse
import gc
import subprocess
import sys
import time
from pathlib import Path

from cfpmine_host.bundle import FIRMWARE, STANDIN
from cfpmine_host.runtime import find_micropython

HERE = Path(__file__).resolve().parent
sys.path += [str(FIRMWARE), str(STANDIN), str(HERE.parent / "firmware")]

# These read no input, and watching their loops would halve the pace.
UNGUIDED = [f"cfpmine.generated.narrow_{name}" for name in ("tree", "search")]


def fuzz(options):
    """Runs in a process of its own, because libFuzzer never returns."""
    import atheris

    with atheris.instrument_imports(include=["cfpmine"], exclude=UNGUIDED):
        import fuzz_targets
    import fuzz_oracle

    gc.collect = lambda: 0  # the firmware asks for many, and CPython needs none
    atheris.Setup(options, lambda data: fuzz_oracle.check(data, fuzz_targets.observe(data)))
    atheris.Fuzz()


def main():
    from fuzz_replay import replay
    from fuzz_seeds import SEEDS

    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--inputs", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=0, help="0 picks one")
    parser.add_argument("--corpus", type=Path, default=HERE / "corpus")
    arguments = parser.parse_args()

    corpus = arguments.corpus.resolve()
    corpus.mkdir(exist_ok=True)
    for number, data in enumerate(SEEDS):
        (corpus / f"seed-{number}").write_bytes(data)
    options = [
        "fuzz",
        str(corpus),
        f"-runs={arguments.inputs}",
        f"-seed={arguments.seed}",
        f"-artifact_prefix={corpus}/",
        "-max_len=128",
        "-entropic_scale_per_exec_time=1",  # favour the quick inputs
        "-timeout=60",
    ]
    began = time.monotonic()
    if subprocess.run(
        [sys.executable, "-c", f"import run; run.fuzz({options})"], cwd=HERE
    ).returncode:
        sys.exit("The fuzzer found a fault. Mend it, and add its input to fuzz_seeds.py.")
    rate = arguments.inputs / (time.monotonic() - began)
    print(f"{arguments.inputs} inputs passed on CPython, {rate:.0f} a second.")

    if micropython := find_micropython():
        inputs = [path.read_bytes() for path in sorted(corpus.iterdir())]
        replay(micropython, inputs)
        print(f"The corpus of {len(inputs)} passed on the Unix port, between guard bytes.")
    else:
        print("Not replayed: this machine has no Unix port with viper.")


if __name__ == "__main__":
    main()
