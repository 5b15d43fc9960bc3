import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from memhelper.code.anchors import spec_of, take_anchor
from memhelper.code.graph.database import database_file
from memhelper.code.graph.indexer import index_projects
from memhelper.code.graph.manifests import manifest_facts
from memhelper.code.graph.queries import CodeGraph, related_files
from memhelper.code.graph.reading import facts_of
from memhelper.code.moves import Search
from memhelper.code.source import CodeFile
from tests.code.projects import PAY, configure, edit, git, write


def edges(config, kind="import"):
    index_projects(config)
    with closing(CodeGraph.stored(config, None)) as graph:
        return {f"{file.path} > {target.path}" for file, target, how in graph.edges() if how == kind}


def callers(config, path):
    with closing(CodeGraph.stored(config, None)) as graph:
        return {f"{each.file.path}::{each.symbol} > {each.callee}" for each in graph.callers(graph.file(path))}


def project(tmp_path, files):
    write(tmp_path / "shop", files)
    return configure(tmp_path)


def test_python_imports_and_calls(tmp_path):
    config = project(
        tmp_path,
        {
            "src/p/__init__.py": "from .pay import *",
            "src/p/pay.py": "def charge(): ...\nclass Cart:\n def total(self): self.add()\n def add(self): ...",
            "src/p/json.py": "import json",
            "src/p/ns/deep.py": "from .. import pay as m\ndef f(): m.charge()",
            "run.py": "import helper, six\nfrom p import Cart\ndef g(c):\n import p.pay\n p.pay.charge(); c.total()",
            "helper.py": "",
        },
    )
    assert edges(config) == {
        *("src/p/__init__.py > src/p/pay.py", "src/p/ns/deep.py > src/p/pay.py"),
        *("run.py > helper.py", "run.py > src/p/__init__.py", "run.py > src/p/pay.py"),
    }
    assert callers(config, "src/p/pay.py") == {
        *("run.py::g > charge", "run.py::g > Cart.total"),
        *("src/p/ns/deep.py::f > charge", "src/p/pay.py::Cart.total > Cart.add"),
    }


def test_script_imports_and_calls(tmp_path):
    config = project(
        tmp_path,
        {
            "tsconfig.json": '{"extends": "./config/tsconfig.base", // shared\n}',
            "config/tsconfig.base.json": '{"compilerOptions": {"baseUrl": "..", "paths": {"@/*": ["src/*"],}}}',
            "src/lib/pay.ts": "export function charge() {}\nexport default function Pay() {}",
            "src/lib/index.ts": "export { charge as bill, default as Pay } from './pay.js'",
            "src/App.tsx": "import { bill, Pay } from '@/lib'\nconst App = () => <Pay a={bill()} />",
            "old.js": "const { f } = require('./util'); import('ui'); function g() { f() }",
            "util.js": "function f() {}\nmodule.exports = { f }",
            "ui/package.json": '{"name": "ui", "main": "dist/main.js"}',
            "ui/src/main.ts": "",
        },
    )
    assert edges(config) == {
        *("src/App.tsx > src/lib/index.ts", "src/lib/index.ts > src/lib/pay.ts"),
        *("old.js > util.js", "old.js > ui/src/main.ts"),
    }
    assert edges(config, "reexport") == {"src/App.tsx > src/lib/pay.ts"}
    assert callers(config, "src/lib/pay.ts") == {"src/App.tsx::App > charge", "src/App.tsx::App > Pay"}
    assert callers(config, "util.js") == {"old.js::g > f"}


def test_circular_reexports_end(tmp_path):
    files = {"a.py": "from b import *\nfrom b import x\nx.y(); z()", "b.py": "from a import *\nfrom a import x"}
    assert edges(project(tmp_path, files)) == {"a.py > b.py", "b.py > a.py"}


def test_one_changed_file_costs_one_parse(config, shop):
    assert [index_projects(config), index_projects(config)] == [6, 0]
    (shop / "src/shop/pay.py").write_text(PAY)
    assert index_projects(config) == 0
    write(shop, {"src/shop/alone.py": "from . import later\n"})
    assert index_projects(config) == 1
    write(shop, {"src/shop/later.py": ""})
    assert index_projects(config) == 1
    assert "src/shop/alone.py > src/shop/later.py" in edges(config)
    (shop / "src/shop/later.py").unlink()
    assert "src/shop/alone.py > src/shop/__init__.py" in edges(config)


def test_a_changed_reexport_relinks_those_who_use_it(config, shop):
    assert edges(config, "reexport") == {"src/shop/api.py > src/shop/pay.py"}
    write(shop, {"src/shop/pay.py": "from .alone import LIMIT as charge\n"})
    assert edges(config, "reexport") == {
        "src/shop/api.py > src/shop/alone.py",
        "src/shop/__init__.py > src/shop/alone.py",
    }


def test_ignored_files_stay_out(config, shop):
    git(shop, "worktree", "add", "branch")
    ignored = ["build/a.py", "src/a.gen.py", "src/shop/local.py", "node_modules/a/a.js", "env/pyvenv.cfg", "env/a.py"]
    write(shop, dict.fromkeys([*ignored, "src/keep.gen.py"], ""))
    write(shop, {".gitignore": "build/\n*.gen.py\n!\n", "src/.gitignore": "!keep.gen.py\n/shop/local.py\n"})
    (shop / "loop").symlink_to(".")
    assert index_projects(config) == 7


@pytest.mark.parametrize("pattern", ["shop", "shop/*", "shop/**", "*"])
def test_a_project_is_indexed_although_the_repository_round_it_ignores_it(tmp_path, pattern):
    git(tmp_path, "init", "-q")
    write(tmp_path, {".gitignore": f"{pattern}\n*.gen.py\n", "shop/a.py": "", "shop/b/c.py": "", "shop/a.gen.py": ""})
    assert index_projects(configure(tmp_path)) == 2


def test_a_stopped_damaged_or_old_index_recovers(config):
    whole, file = edges(config), database_file(config)
    file.write_bytes(b"garbage" * 999)
    assert related_files(config, None, ["src/shop/pay.py"]) == ["src/shop/pay.py"]
    calls = iter(range(99))
    assert 0 < index_projects(config, lambda: next(calls) > 3) < 6
    assert edges(config) == whole
    with closing(sqlite3.connect(file)) as db:
        db.execute("PRAGMA user_version = 999")
    assert index_projects(config) == 6


def test_a_tsconfig_may_have_comments_and_last_commas():
    text = '{/* "a" */ "compilerOptions": {"paths": {"@/*": ["src/*", "//x",],}, // b\n}}'
    assert manifest_facts("tsconfig.json", text).compiler.paths == {"@/*": ["src/*", "//x"]}


def test_an_absent_project_is_not_forgotten(config, shop):
    whole = edges(config)
    shutil.rmtree(shop)
    assert edges(config) == whole


def test_related_files_need_no_index_and_create_nothing(config, shop):
    given = [f"{shop}/src/shop/api.py::checkout", "new.py", "../outside.py"]
    assert related_files(config, None, given) == ["src/shop/api.py", "new.py"]
    assert not list(config.folder.iterdir())
    index_projects(config)
    assert related_files(config, None, given)[2:] == ["src/shop/__init__.py", "src/shop/pay.py", "tests/test_api.py"]
    assert [file.name for file in (config.folder / ".data").iterdir()] == ["code.db"]


def test_without_the_earlier_code_moves_are_followed_only_if_unchanged_and_unambiguous(config, shop):
    def followed():
        index_projects(config)
        found = [Search(config, None, [shop], anchor).find(shop, None, before=None) for anchor in anchors]
        return [moved and spec_of(moved.anchor) for moved in found]

    anchors = [take_anchor([shop], spec) for spec in ("src/shop/pay.py::charge", "README.md")]
    write(shop, {"src/shop/billing.py": "import os\n" + PAY, "docs/intro.md": "# Shop\n"})
    write(shop, {"src/shop/pay.py": "from .billing import charge\n"})
    (shop / "README.md").unlink()
    assert followed() == ["src/shop/billing.py::charge", "docs/intro.md"]
    edit(shop / "src/shop/billing.py", "100", "1")
    write(shop, {"docs/copy.md": "# Shop\n"})
    assert followed() == [None, None]


@pytest.mark.parametrize(
    ("path", "text", "wanted"),
    [
        ("a.py", "r = APIRouter(prefix='/v1')\n@r.post('/pay')\ndef pay(): requests.get('/x')", ["POST /v1/pay pay"]),
        ("a.py", "@app.route('/a', methods=['GET', 'PUT'])\ndef a(): ...", ["GET /a a", "PUT /a a"]),
        ("urls.py", "urlpatterns = [path('a/', views.A.as_view())]", ["ANY /a/ views.A"]),
        (
            "a.js",
            "app.get('/a', auth, show); axios.post('/b', data); r.route('/c').put(save)",
            ["GET /a show", "PUT /c save"],
        ),
        ("a.ts", "@Controller('cats') class C { @Get(':id') one() {} }", ["GET /cats/:id one"]),
        ("app/(shop)/api/pay/route.ts", "export async function POST() {}", ["POST /api/pay POST"]),
    ],
)
def test_endpoints(path, text, wanted):
    endpoints = facts_of(CodeFile(path, text.encode())).endpoints
    assert [f"{each.method} {each.route} {each.handler}" for each in endpoints] == wanted


@pytest.mark.parametrize(
    ("path", "text", "wanted"),
    [
        ("pyproject.toml", "[project]\ndependencies = ['a[x]>=1; os_name==\"nt\"']", ("a", ">=1", "")),
        ("requirements-dev.txt", "-r other.txt\n# b\na==1 # why\n", ("a", "==1", "")),
        ("web/package.json", json.dumps({"devDependencies": {"a": "^1"}}), ("a", "^1", "dev")),
        ("Cargo.toml", "[dependencies]\na = { version = '1' }", ("a", "1", "")),
        ("go.mod", "module m\nrequire (\n\tx.org/a v1.0.0 // indirect\n)", ("x.org/a", "v1.0.0", "indirect")),
        ("composer.json", '{"require": {"a/b": "^1"}}', ("a/b", "^1", "")),
        ("pom.xml", "<dependency><groupId>g</groupId><artifactId>a</artifactId></dependency>", ("g:a", "", "")),
    ],
)
def test_declared_dependencies(path, text, wanted):
    assert [(each.name, each.version, each.group) for each in manifest_facts(path, text).dependencies] == [wanted]


@pytest.mark.parametrize("text", ["{", "[]", '{"name": 3}', '{"dependencies": [1]}'])
def test_a_broken_manifest_is_no_crash(text):
    assert manifest_facts("package.json", text) is None
