import pytest
import wordfreq

from memhelper.index.analysis.frequencies import general_frequency


def test_a_word_with_one_form_has_the_frequency_that_the_package_gives():
    assert general_frequency("Perhaps", "en") == pytest.approx(wordfreq.word_frequency("perhaps", "en"), rel=0.01)


@pytest.mark.parametrize(
    ("language", "forms"),
    [("en", "copy copies copied"), ("en", "deploy deployment"), ("de", "Vertrag Vertrages"), ("ru", "книга книги")],
)
def test_the_forms_of_a_word_count_together(language, forms):
    separately = sum(wordfreq.word_frequency(form, language, "small") for form in forms.split())
    for form in forms.split():
        assert 0.99 * separately <= general_frequency(form, language) < 5 * separately


def test_a_rare_word_differs_from_a_language_without_a_list():
    assert general_frequency("zorblax", "en") == 0
    assert general_frequency("etxea", "eu") is None
