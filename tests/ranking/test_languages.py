"""Notes in many languages and scripts, all in one store. The texts are model-written."""

import sys
from importlib import import_module
from pathlib import Path

import pytest
import yaml

from memhelper.index.analysis.detection import language_of
from memhelper.index.analysis.languages import LANGUAGES_BY_SCRIPT, STOP_WORDS
from memhelper.index.analysis.words import fold, spellings, split_words, terms
from memhelper.worker.curation.details import names

STEMMED = yaml.safe_load(Path(__file__).with_name("languages.yaml").read_text(encoding="utf-8"))
WRITTEN = {
    "thai": "เราสำรองฐานข้อมูลทุกวันศุกร์",
    "lao": "ກອງປະຊຸມເລີ່ມຕອນເຊົ້າ",
    "khmer": "យើងបម្រុងទុកទិន្នន័យរាល់ថ្ងៃ",
    "burmese": "အစည်းအဝေးကိုတနင်္လာနေ့မှာလုပ်မယ်",
    "tibetan": "ང་ཚོས་དཔེ་མཛོད་ཁང་དུ་སློབ་སྦྱོང་བྱེད།",
    "latin-in-thai": "ใช้Grafanaดูกราฟ",
    "sinhala": "ශ්‍රී ලංකාවේ කාර්යාලය",
    "thaana": "ދިވެހި ބަސް",
    "dotted": "İzmir şubesi için ışıklar açık kalır",
    "vowelled": "ذَهَبَ أَحْمَدُ إِلَى المَدْرَسَةِ في ٢٠٢٤",
    "persian": "کلید اصلی پیش نگهبان است",
    "hebrew": 'הגיבוי נשמר בַּמַּחְשֵׁב של המנכ"ל',
    "tomb": "Ngôi mộ nằm ở Thanh Hoá",
    "dream": "Giấc mơ này rất đẹp",
    "compound": "Der Wohnungsschlüssel hängt neben der Tür",
    "english-in-russian": "Все deployments проходят только по утрам",
}


@pytest.fixture(scope="module")
def store(tmp_path_factory, new_module_home):
    home = new_module_home(tmp_path_factory.mktemp("languages"))
    notes = {f"in-{language}": note for language, (note, _) in STEMMED.items()} | WRITTEN
    for slug, body in notes.items():
        home.note(slug, body, description=body)
    home.work()
    return home


def test_every_snowball_language_has_a_note():
    snowball = import_module("Stemmer" if sys.version_info < (3, 15) else "snowballstemmer")
    algorithms = [name for name in snowball.algorithms() if "porter" not in name]
    assert len(STEMMED) == len(algorithms)


def test_every_language_has_stop_words_in_the_form_in_which_they_are_compared():
    assert set(STOP_WORDS) == {language for languages in LANGUAGES_BY_SCRIPT.values() for language in languages}
    assert [word for words in STOP_WORDS.values() for word in words if fold(word) != word] == []


@pytest.mark.parametrize("language", STEMMED)
def test_another_form_of_a_word_finds_a_one_line_note(store, language):
    note, form = STEMMED[language]
    assert language_of(split_words(note)) == language
    assert set(spellings(form, language)) & {term for word in split_words(note) for term in spellings(word, language)}
    assert f"in-{language}" in store.slugs(form)


@pytest.mark.parametrize(
    ("query", "slug"),
    [
        ("ฐานข้อมูล", "thai"),
        ("ປະຊຸມ", "lao"),
        ("ទិន្នន័យ", "khmer"),
        ("တနင်္လာ", "burmese"),
        ("དཔེ་མཛོད", "tibetan"),
        ("grafana", "latin-in-thai"),
        ("ශ්රී", "sinhala"),
        ("ދިވެހި", "thaana"),
        ("izmir", "dotted"),
        ("IŞIK", "dotted"),
        ("isiklar", "dotted"),
        ("احمد", "vowelled"),
        ("مدرسـة", "vowelled"),
        ("2024", "vowelled"),
        ("كليد", "persian"),
        ("מחשב", "hebrew"),
        ("לגיבוי", "hebrew"),
        ("מנכ״ל", "hebrew"),
        ("mộ", "tomb"),
        ("mơ", "dream"),
        ("hóa", "tomb"),
        ("giac mo", "dream"),
        ("Schlüssel", "compound"),
        ("deploying", "english-in-russian"),
    ],
)
def test_a_word_is_found_however_its_script_writes_it(store, query, slug):
    assert store.slugs(query)[0] == slug


@pytest.mark.parametrize("word", ["ދިވެހި", "བྱེད", "কার্যালয়ে", "𑀥𑀁𑀫", "ߒߞߏ߫"])
def test_marks_stay_inside_their_word(word):
    assert len(split_words(f"({word})")) == 1
    assert len(split_words(word)[0]) == len(word)


@pytest.mark.parametrize(
    "text",
    [
        "Run `tar -xzf dist.tgz` on ci, then `du -sh var/log`",
        "os.environ vs. sys.argv: prefer argparse",
        "kubectl rollout undo deploy/api",
        "José Muñoz owns billing",
        "Los Angeles office: van parking",
    ],
)
def test_code_and_names_leave_a_note_english(text):
    assert language_of(split_words(text)) == "en"


@pytest.mark.parametrize("language", STOP_WORDS)
def test_a_misjudged_note_is_found_by_its_exact_words(home, monkeypatch, language):
    monkeypatch.setattr("memhelper.index.analysis.documents.language_of", lambda words: language)
    home.note("misjudged", "Backups running, Häuser, договоры, บ้าน", description="note")
    home.work()
    for word in ("backups", "running", "Häuser", "договоры", "บ้าน"):
        assert home.slugs(word) == ["misjudged"]


def test_the_names_in_a_fact_are_stemmed_as_its_other_words_are():
    fact = "Yeni ofis için Ankara ve Antalya arasında karar verilecek"
    assert len(names(fact)) == 2
    assert names(fact) <= set(terms(fact))
