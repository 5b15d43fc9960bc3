"""Does a formatter make anchors stale? Copies a package, anchors every symbol and file, formats, and checks.

python benchmarks/code_formatting.py PACKAGE... --formatter 'black -q -l 60'
"""

import argparse
import shlex
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from memhelper.code.freshness import AnchorChecker
from memhelper.code.source import CodeFile
from memhelper.code.syntax.languages import language_of
from memhelper.model.entry import Anchor


def sources(root):
    for file in sorted(root.rglob("*")):
        if file.is_file() and language_of(file.name):
            yield CodeFile(file.relative_to(root).as_posix(), file.read_bytes())


def measure(package, formatter):
    with tempfile.TemporaryDirectory() as folder:
        root = Path(shutil.copytree(package, Path(folder, "package"), ignore=shutil.ignore_patterns("node_modules")))
        anchors = []
        texts = {}
        for source in sources(root):
            texts[source.path] = source.text
            anchors.append(Anchor(source.path, hash=source.file_hash()))
            anchors += [Anchor(source.path, name, source.symbol_hash(name)) for name in source.symbols]
        subprocess.run([*shlex.split(formatter), *texts], cwd=root, check=False, stdout=subprocess.DEVNULL)
        rewritten = sum(source.text != texts[source.path] for source in sources(root))
        checker = AnchorChecker()
        symbols = Counter()
        files = Counter()
        for anchor in anchors:
            state, warning = checker.check([root], anchor)
            if anchor.symbol:
                symbols[state] += 1
            else:
                files[state] += 1
            if warning:
                print(f"  {state}: {warning}")
    print(f"{package}: {rewritten} of {len(texts)} files rewritten; symbols {dict(symbols)}; files {dict(files)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="+", type=Path)
    parser.add_argument("--formatter", required=True, help="a command that rewrites the files named after it")
    arguments = parser.parse_args()
    for package in arguments.packages:
        measure(package, arguments.formatter)
