"""Which words find which, in one store that mixes languages."""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memhelper.index.analysis.words import terms

NOTES = {
    "en-race": "Ana ran the marathon and bought new shoes.",
    "en-war": "The cold war museum has an old hat on display.",
    "en-band": "We saw The Who in Leeds.",
    "en-cache": "Authentication tokens are cached by Kubernetes.",
    "en-plant": "The plant stands in the winter garden beside a category sign.",
    "de-vertrag": "Die Verträge mit den Häusern waren in der Straße, das war die Küche.",
    "de-kurz": "Größe der Räume",
    "de-these": "Seine These ist nicht belegt.",
    "fr": "Les clés sont déployées dans le café chaque été.",
    "es": "Las configuraciones están en el servidor de producción.",
    "it": "Le fatture sono inviate ogni mese.",
    "pt": "As reuniões não acontecem na sexta.",
    "nl": "De fietsen staan niet in het magazijn.",
    "sv": "Böckerna ligger inte på hyllan.",
    "ru": "Резервные копии хранятся в облаке, ёлка тоже.",
    "zh": "我们周五部署数据库",
    "zh-other": "这个部门养了猫",
    "ja": "毎週金曜日にサーバーを再起動します",
    "ko": "데이터베이스를 금요일에 배포합니다",
    "hi": "बैठक सोमवार को है",
    "sharp": "The tools use C# on ASP.NET.",
    "plus": "The engine uses C++17.",
    "plain-c": "The driver uses C.",
    "camel": "Call refreshAccessToken on HTTPServer.",
    "snake": "Raise max_pool_size first.",
    "ses": "Amazon SES limits",
    "ella": "Ella likes Uber receipts.",
    "will": "Will is a plumber.",
    "prs": "PRs wait for migrations.",
    "zh-goose": "邻居有一只鹅",
    "split": "The on-call rota is a Next.js page that CI/CD publishes in UTF-8.",
    "joined": "A webhook sends an email at each login.",
}


@pytest.fixture(scope="module")
def mixed(tmp_path_factory, new_module_home):
    home = new_module_home(tmp_path_factory.mktemp("mixed"))
    for slug, body in NOTES.items():
        home.note(slug, body, description="note")
    home.work()
    return home


@pytest.mark.parametrize(
    ("query", "slug"),
    [
        ("who runs?", "en-race"),
        ("buying a shoe", "en-race"),
        ("ANA'S", "en-race"),
        ("war", "en-war"),
        ("hat", "en-war"),
        ("The Who", "en-band"),
        ("auth", "en-cache"),
        ("kuberentes", "en-cache"),
        ("kubernets", "en-cache"),
        ("Wo ist der Vertrag?", "de-vertrag"),
        ("Haus", "de-vertrag"),
        ("STRASSE", "de-vertrag"),
        ("kuche", "de-vertrag"),
        ("Kueche", "de-vertrag"),
        (unicodedata.normalize("NFD", "Küche"), "de-vertrag"),
        ("Raum", "de-kurz"),
        ("These", "de-these"),
        ("déployer", "fr"),
        ("cafe", "fr"),
        ("configuración", "es"),
        ("produccion", "es"),
        ("fattura", "it"),
        ("reunioes", "pt"),
        ("fiets", "nl"),
        ("hylla", "sv"),
        ("резервная КОПИЯ", "ru"),
        ("елка", "ru"),
        ("部署", "zh"),
        ("猫", "zh-other"),
        ("サーバーの再起動", "ja"),
        ("ｻｰﾊﾞｰ", "ja"),
        ("배포", "ko"),
        ("सोमवार", "hi"),
        ("C#", "sharp"),
        (".NET", "sharp"),
        ("c++", "plus"),
        ("C", "plain-c"),
        ("access token refresh http", "camel"),
        ("refreshaccesstoken", "camel"),
        ("maxPoolSize", "snake"),
        ("pool size", "snake"),
        ("SES", "ses"),
        ("Ella's birthday", "ella"),
        ("uber", "ella"),
        ("Who is Will?", "will"),
        ("pr", "prs"),
        ("migraiton", "prs"),
        ("我的鹅叫什么", "zh-goose"),
        ("鹅多大", "zh-goose"),
        ("oncall", "split"),
        ("NextJS", "split"),
        ("cicd", "split"),
        ("utf8", "split"),
        ("e-mail", "joined"),
        ("web hook", "joined"),
        ("Why can zebra customers from Peru not log in?", "joined"),
    ],
)
def test_a_word_finds_its_entry(mixed, query, slug):
    assert mixed.slugs(query)[0] == slug


@pytest.mark.parametrize(
    ("query", "slug"), [("部署", "zh"), ("C#", "sharp"), ("war", "en-war"), ("Wo war das Haus?", "de-vertrag")]
)
def test_a_word_finds_no_lookalike(mixed, query, slug):
    assert mixed.slugs(query) == [slug]


@pytest.mark.parametrize(
    "query",
    ["cat", "planet", "winner", "What is the zebra doing?", "Der Hund", "?!", "天气", "who am I", "Will it snow?"],
)
def test_nothing_is_invented(mixed, query):
    assert mixed.slugs(query) == []


def test_a_name_that_is_written_as_a_title_is_searched_beside_the_description(home):
    home.note("Zeppelin Roadmap", "Three steps.", description="plans")
    home.write("memory/n1.md", "---\ntitle: Harbour dues\ndescription: costs\n---\nPaid yearly.\n")
    home.note("zeppelin7", "Something else.", description="a slug is only an identifier")
    home.work()
    assert home.slugs("zeppelin") == ["Zeppelin Roadmap"]
    assert home.slugs("harbour") == ["n1"]


def test_a_tag_covers_the_tags_nested_in_it(home):
    for slug, tag in {"nested": "project/alpha", "other": "projector"}.items():
        home.note(slug, "The budget is set.", tags=[tag])
    home.work()
    assert home.slugs("budget", tags=["project"]) == home.slugs("", tags=["project"]) == ["nested"]
    assert home.slugs("budget", tags=["alpha"]) == []
    assert "nested" in (listed := home.run("list", "--tag", "project").out) and "other" not in listed


def test_a_pasted_prompt_finds_what_its_last_line_asks(mixed):
    assert mixed.slugs(" ".join(f"filler{n}x" for n in range(50_000)) + " Who ran the marathon?") == ["en-race"]


@settings(max_examples=200, deadline=None, derandomize=True)
@given(
    st.lists(
        st.text(max_size=8) | st.sampled_from(["May", "31", "2023-02-30", "²", "٢٠٢٣", '"', "NEAR(", "_", "\ud800"])
    )
)
def test_any_text_is_a_query(mixed, pieces):
    assert all(fact["score"] > 0 for fact in mixed.memory.grab(" ".join(pieces)))


def test_terms_are_stems_without_stop_words():
    assert terms("She didn't buy the Tickets") == ["buy", "ticket"]
