"""`make leakage`: the full t-test of the shipped image. Redraws the plot that it is given."""

import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from gold448.firmware.shipped import firmware_path
from hardening.leakage_plot import svg
from hardening.leakage_probe import BOARD
from hardening.leakage_ttest import measure

_TRACES = 1000


def main(plot):
    elf = firmware_path(BOARD)
    with ProcessPoolExecutor(2) as pool:
        jobs = [pool.submit(measure, elf, hardened=h, traces=_TRACES) for h in (False, True)]
        plain, hardened = (job.result() for job in jobs)
    results = {"Plain X448": plain, "Hardened X448": hardened}
    for title, result in results.items():
        print(
            f"{title}: {sum(result.leaks.values()):,} of {len(result.t):,} samples pass "
            f"{result.threshold:.2f}, and the largest |t| is {result.t.max():.2f}"
        )
    plot.write_text(svg(results))
    print(f"Drew {plot}, from {_TRACES:,} simulated traces a side.")
    if not any(plain.leaks.values()):
        sys.exit("The plain ladder shows no leakage, so the measurement is broken.")
    if leaking := [step + 1 for step, count in hardened.leaks.items() if count]:
        sys.exit(f"The hardened ladder leaks, in steps {leaking}.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
