import pytest

from memhelper.code.source import CodeFile

SAME = [
    ("a.py", "def f(a,b):\n  return (a+b)  # sum\n", "def f(\r\n    a,\r\n    b,\r\n):\r\n    return a + b\r\n"),
    (
        "a.py",
        "def f():\n  '''One\n  two'''\n  x = u'it\\'s'",
        'def f():\n    """One\n    two\n    """\n    x = "it\'s"',
    ),
    ("a.py", "def f(b):\n  return ('{a' f'{b+1}')", 'def f(b):\n  return f"{{a{b + 1}"'),
    (
        "a.py",
        "def f(x):\n  for (a, b) in x: del (a, b); y = 1.E3",
        "def f(x):\n  for a, b in x:\n    del a, b\n    y = 1.0e3",
    ),
    ("a.py", "def f():\n  with a as b, \\\n c as d: pass", "def f():\n  with (\n a as b,\n c as d,\n ):\n    pass"),
    ("a.py", "class f():\n  x = (a * b) + c", "class f:\n  x = a * b + c"),
    (
        "a.js",
        "const f = x => { return {'a': new B, b: .50} }",
        "const f = (x) => {\n return { a: new B(), b: 0.5, };\n};",
    ),
    ("a.js", "function f() { return a && b || c % d * e }", "function f() { return (a && b) || (c % d) * e; }"),
    ("a.ts", "interface f { a: 'x' | 'y', b: 1 }", 'interface f {\n a:\n | "x"\n | "y";\n b: 1;\n}'),
    ("a.ts", "const f = a as () => void", "const f = a as (() => void);"),
    (
        "a.tsx",
        "const f = () => <p a='b'>one two <b/></p>",
        'const f = () => (\n<p a="b">\n one\n two{" "}\n<b />\n</p>\n);',
    ),
    ("a.go", "package a\nfunc f() { a := 1; g(a, 2) }", "package a\nfunc f() {\n\ta := 1 // one\n\tg(\na,\n2,\n)\n}\n"),
    ("a.rs", "fn f() { match a { 1 => b(), _ => c() } }", "fn f() { match a {\n1 => {\nb()\n}\n_ => c(),\n} }"),
    ("a.java", "class f { int g() { return 1; } }", "class f {\n /** One. */\n int g() {\n return 1;\n }\n}"),
    ("a.php", "<?php function f() { return ['a']; }", '<?php\nfunction f()\n{\n  return [\n"a",\n];\n}'),
]
DIFFERENT = [
    ("a.py", "f = (a + b) * c", "f = a + b * c"),
    ("a.py", "f = a - (b - c)", "f = a - b - c"),
    ("a.py", "f = (a,)", "f = (a)"),
    ("a.py", "f = x[a,]", "f = x[a]"),
    ("a.py", "f = g((a, b))", "f = g(a, b)"),
    ("a.py", "f = not (a or b)", "f = not a or b"),
    ("a.py", "f = (await a).b", "f = await a.b"),
    ("a.py", "f = 'a b'", "f = 'a  b'"),
    ("a.py", "f = '# a'", "f = '# b'"),
    ("a.py", "f = r'\\n'", "f = '\\n'"),
    ("a.py", "f = '{a}'", "f = f'{a}'"),
    ("a.py", "f = f'{a:.2f}'", "f = f'{a:.3f}'"),
    ("a.py", "f = r'\\''", "f = r''"),
    ("a.py", "f = b'a'", "f = 'a'"),
    ("a.py", "f = 1", "f = 1.0"),
    ("a.py", "f = 100", "f = 10"),
    ("a.py", "def f():\n if a:\n  b()\n  c()", "def f():\n if a:\n  b()\n c()"),
    ("a.py", "@login\ndef f(): pass", "def f(): pass"),
    ("a.js", "const f = (a || b) && c", "const f = a || b && c"),
    ("a.js", "const f = (a ? b : c).d", "const f = a ? b : c.d"),
    ("a.js", "const f = `a ${b}`", "const f = `a  ${b}`"),
    ("a.js", "const f = {a: 'b'}", "const f = {a: b}"),
    ("a.js", "const f = 1", "let f = 1"),
    ("a.js", "function f() { return\n a }", "function f() { return a }"),
    ("a.js", "function f() { for (a;;) b() }", "function f() { for (;a;) b() }"),
    ("a.ts", "export const f = 1", "const f = 1"),
    ("a.ts", "export function f() {}", "function f() {}"),
    ("a.js", "export default class f {}", "export class f {}"),
    ("a.ts", "type f = (a | b)[]", "type f = a | b[]"),
    ("a.ts", "@A() export class f {}", "@B() export class f {}"),
    ("a.go", 'package a\nfunc f() { g("a b") }', 'package a\nfunc f() { g("a  b") }'),
    ("a.rs", "#[inline]\nfn f() {}", "fn f() {}"),
    ("a.rs", "fn f() { g() }", "fn f() { g(); }"),
    ("a.php", "<?php function f($a) { return '$a'; }", '<?php function f($a) { return "$a"; }'),
]


def hashed(path, text):
    source = CodeFile(path, text.encode())
    assert not source.broken
    return source.symbol_hash("f")


@pytest.mark.parametrize(("path", "one", "other"), SAME)
def test_formatting_keeps_the_hash(path, one, other):
    assert hashed(path, one) == hashed(path, other)


@pytest.mark.parametrize(("path", "one", "other"), DIFFERENT)
def test_meaning_changes_the_hash(path, one, other):
    assert hashed(path, one) != hashed(path, other)


def test_stored_hashes_stay_valid():
    """Entries in people's repositories hold these. If this fails, all their anchors would turn stale."""
    assert (
        " ".join(hashed(path, text)[:4] for path, text, _ in SAME)
        == "fd1a ef67 7c54 c030 4ead 8dc5 b605 3d08 cc7c 2fd3 59e6 5899 4f79 4150 77ca"
    )


def test_generic_signatures_need_no_semicolon():
    loose = "interface f {\n  (a: 1): B<C> // one\n  <T extends () => 1>(a: T): T\n}"
    assert hashed("a.ts", loose) == hashed("a.ts", "interface f { (a: 1): B<C>; <T extends () => 1>(a: T): T; }")


def test_deep_nesting_is_hashed():
    assert hashed("a.py", "f = " + "1 + " * 5000 + "1") != hashed("a.py", "f = " + "1 + " * 5000 + "2")


@pytest.mark.parametrize(
    ("path", "text", "names"),
    [
        (
            "a.py",
            "A = 1\nif A:\n  class B:\n    c: int\n    async def d(s):\n      x = 1\n      def e(): ...",
            "A B B.c B.d B.d.e",
        ),
        (
            "a.js",
            "exports.a = () => {}; B.prototype.c = function () {}; const d = {e() {}}; export default () => {}",
            "a B.c d d.e default",
        ),
        (
            "a.ts",
            "export abstract class A { b = 1; c(): void {} }\nnamespace N { export type T = 1 }",
            "A A.b A.c N N.T",
        ),
        ("a.go", "package a\nconst K = 1\ntype C struct{}\nfunc (c *C) T() {}\nfunc F() {}", "K C C.T F"),
        ("a.rs", "struct C;\nimpl<T> D for C<T> { fn t() {} }\nmod m { fn f() {} }", "C C.t m m.f"),
        ("A.java", "class A { int n = 1; A() {} void b() {} enum E { X; void c() {} } }", "A A.n A.A A.b A.E A.E.c"),
        (
            "a.php",
            "<?php namespace N; class A { const K = 1; private $p; function b() {} } function c() {}",
            "A A.K A.p A.b c",
        ),
    ],
)
def test_symbols(path, text, names):
    assert list(CodeFile(path, text.encode()).symbols) == names.split()
