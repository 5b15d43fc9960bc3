"""Do the graph's import edges agree with an independent tool's?

python benchmarks/code_imports.py PYTHON_PACKAGE...                    against grimp
python benchmarks/code_imports.py FOLDER... --typescript TYPESCRIPT    against the compiler in that npm package
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from memhelper.code.graph.indexer import index_projects
from memhelper.code.graph.queries import CodeGraph
from memhelper.code.syntax.languages import SCRIPTS, language_of
from memhelper.config import Config, Project

GRIMP = """
import grimp, json, sys
graph = grimp.build_graph(sys.argv[1], cache_dir=None)
print(json.dumps({module: sorted(graph.find_modules_directly_imported_by(module)) for module in graph.modules}))
"""
COMPILER = """
const ts = require(process.argv[1]), fs = require("fs"), path = require("path"), root = process.argv[2], edges = {};
const found = path.join(root, "tsconfig.json");
const typed = fs.existsSync(found) ? ts.readConfigFile(found, ts.sys.readFile).config : {};
const options = {...ts.parseJsonConfigFileContent(typed, ts.sys, root).options,
  allowJs: true, module: ts.ModuleKind.Preserve, moduleResolution: ts.ModuleResolutionKind.Bundler};
for (const name of JSON.parse(fs.readFileSync(0, "utf8"))) {
  const file = path.join(root, name), modules = [];
  const visit = (node) => {
    const isCall = ts.isCallExpression(node) && ["require", "import"].includes(node.expression.getText());
    const named = isCall ? node.arguments[0] : ts.isImportTypeNode(node) ? node.argument.literal
      : ts.isExternalModuleReference(node) ? node.expression : node.moduleSpecifier;
    if (named && ts.isStringLiteralLike(named)) modules.push(named.text);
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile(file, fs.readFileSync(file, "utf8"), ts.ScriptTarget.Latest, true));
  edges[name] = modules.map((module) => ts.resolveModuleName(module, file, options, ts.sys).resolvedModule)
    .filter(Boolean).map((module) => path.relative(root, module.resolvedFileName));
}
console.log(JSON.stringify(edges));
"""


def indexed(root):
    with tempfile.TemporaryDirectory() as folder:
        config = Config(output=folder, projects=(Project(str(root)),))
        started = time.perf_counter()
        index_projects(config)
        seconds = time.perf_counter() - started
        graph = CodeGraph.stored(config, None)
        edges = {(file.path, target.path) for file, target, kind in graph.edges() if kind == "import"}
        paths = [file.path for file in graph.files()]
        graph.close()
    return paths, edges, seconds


def by_grimp(root):
    def path_of(module):
        stem = Path(*module.split(".")[1:])
        if (root / stem / "__init__.py").exists():
            return (stem / "__init__.py").as_posix()
        return f"{stem.as_posix()}.py"

    environment = os.environ | {"PYTHONPATH": str(root.parent)}
    found = json.loads(subprocess.check_output([sys.executable, "-c", GRIMP, root.name], env=environment))
    return {path_of(module): list(map(path_of, imported)) for module, imported in found.items()}


def by_compiler(root, paths, typescript):
    scripts = json.dumps([path for path in paths if language_of(path) in SCRIPTS])
    return json.loads(subprocess.check_output(["node", "-e", COMPILER, typescript, root], input=scripts.encode()))


def with_declarations_folded(edges):
    """Make each edge to x.d.ts one to x.js."""
    return {(file, re.sub(r"\.d\.([cm]?)ts$", r".\1js", target)) for file, target in edges}


def measure(root, typescript, fold, verbose):
    paths, ours, seconds = indexed(root)
    if typescript:
        imports = by_compiler(root, paths, typescript.resolve())
    else:
        imports = by_grimp(root)
    # Only files that the other tool reads count, and a file that imports itself is no edge.
    ours = {(file, target) for file, target in ours if file in imports and target in imports}
    theirs = {(file, target) for file in imports for target in imports[file] if target in imports and target != file}
    if fold:
        ours = with_declarations_folded(ours)
        theirs = with_declarations_folded(theirs)
    agreed = len(ours & theirs)
    print(
        f"{root}: {len(imports)} files, {len(theirs)} edges, precision {agreed / max(len(ours), 1):.4f}, "
        f"recall {agreed / max(len(theirs), 1):.4f}, indexed in {seconds:.1f} s"
    )
    for edge in sorted(ours ^ theirs)[:verbose]:
        print("  only ours:" if edge in ours else "  only theirs:", *edge)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packages", nargs="+", type=Path)
    parser.add_argument("--typescript", type=Path)
    parser.add_argument("--fold-declarations", action="store_true", help="count x.d.ts and x.js as one target")
    parser.add_argument("--show", type=int, default=0, help="list so many of the edges that differ")
    arguments = parser.parse_args()
    for package in arguments.packages:
        measure(package.resolve(), arguments.typescript, arguments.fold_declarations, arguments.show)
