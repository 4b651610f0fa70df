"""Time every topic, or those named. Each runs in a process of its own, so none inherits another's caches."""

import argparse
import subprocess
import sys
from pathlib import Path

TOPICS = sorted(
    path.stem for path in Path(__file__).parent.glob("[a-z]*.py") if "main(timings)" in path.read_text()
)

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("topics", nargs="*", help=f"any of {', '.join(TOPICS)}")
parser.add_argument("--small", action="store_true", help="skip the large inputs")
arguments = parser.parse_args()
for topic in arguments.topics or TOPICS:
    print(f"\n## {topic}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{topic}", *["--small"] * arguments.small], check=True)
