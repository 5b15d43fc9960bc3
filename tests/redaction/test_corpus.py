from tests.redaction.corpus import altered, lines, missed


def test_at_least_95_percent_of_the_secrets_are_caught():
    secrets = lines("secrets.txt")
    assert len(secrets) >= 200
    assert len(missed(secrets)) <= 0.05 * len(secrets), missed(secrets)


def test_at_most_3_percent_of_the_harmless_lines_are_altered():
    harmless = lines("harmless.txt")
    assert len(harmless) >= 200
    assert len(altered(harmless)) <= 0.03 * len(harmless), altered(harmless)
