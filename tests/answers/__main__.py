import sys
from collections import Counter
from pathlib import Path

from tests.answers import FILES, fate, read

for path in map(Path, sys.argv[1:] or FILES):
    fates = Counter(
        (
            "right" if case["label"] == "right" else "wrong",
            fate(case["answer"], case["question"], case.get("calls", ())),
        )
        for case in read(path)
    )
    print(path.name, *(f"  {label}, {what}: {count}" for (label, what), count in sorted(fates.items())), sep="\n")
