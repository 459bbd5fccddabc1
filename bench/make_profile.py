"""Writes a .hp or a .prof file of some megabytes: make_profile MEGABYTES FILE."""
import random
import sys
from pathlib import Path
from typing import TextIO

BANDS = 500
LINE = 110  # bytes for each stack of a .prof file, roughly


def write_hp(file: TextIO, size: int) -> None:
    file.write('JOB "big +RTS -hc"\nDATE "Mon Jan  1 12:00 2024"\n'
               'SAMPLE_UNIT "seconds"\nVALUE_UNIT "bytes"\n')
    censuses = ["".join(f"({band})step{band}/loop/main\t{random.randrange(8, 1 << 20, 8)}\n"
                        for band in range(BANDS)) for _ in range(50)]
    for number in range(size // len(censuses[0])):
        time = f"{number / 10:.6f}"
        file.write(f"BEGIN_SAMPLE {time}\n{random.choice(censuses)}END_SAMPLE {time}\n")


def write_prof(file: TextIO, size: int) -> None:
    """As with -p. Every stack is too small to show, so all their counts have to be estimated."""
    stacks = size // LINE
    file.write("\tMon Jan  1 12:00 2024 Time and Allocation Profiling Report  (Final)\n\n"
               "\t   big +RTS -p -RTS\n\n"
               f"\ttotal time  = {stacks / 1000:.2f} secs   ({stacks} ticks @ 1000 us)\n"
               f"\ttotal alloc = {stacks * 1000:,} bytes\n\n"
               f"{'COST CENTRE':30}MODULE SRC no. entries %time %alloc %time %alloc\n\n"
               f"{'MAIN':30}MAIN <built-in> 1 0 0.0 0.0 100.0 100.0\n")
    for number in range(stacks):
        centre = random.randrange(20_000)
        name = " " * (1 + number % 12) + f"f{centre}"
        file.write(f"{name:30}Big    {f'Big.hs:{centre}:1-20':24}{number:8} {centre:11}"
                   "    0.0    0.0     0.0    0.0\n")


if __name__ == "__main__":
    path = Path(sys.argv[2])
    random.seed(1)
    with path.open("w") as output:
        (write_hp if path.suffix == ".hp" else write_prof)(output, int(sys.argv[1]) * 1_000_000)
