import sys
from collections import defaultdict
from pathlib import Path

from tests.answers import FILES, is_judged_rightly, read

for path in map(Path, sys.argv[1:] or FILES):
    verdicts = defaultdict(list)
    for case in read(path):
        verdicts[case["label"]].append(is_judged_rightly(case))
    print(path.name, *(f"{label} {sum(found)}/{len(found)}" for label, found in sorted(verdicts.items())), sep="  ")
