import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memhelper.redact import find_secrets, redact

RANDOM = "aB3dE6gH9jK2mN5p" * 3
UUID = "550e8400-e29b-41d4-a716-446655440000"
COMMIT = "9fceb02d0ae598e95dc970b74767f19372d61af8"
BEGIN, END = ("-----" + word + " RSA PRIVATE" + " KEY-----" for word in ("BEGIN", "END"))
BOTH = ("email", "phone")

KEYS = [
    ("openai-key", "sk-" + RANDOM),
    ("openai-key", "sk-" + "proj-" + RANDOM + "_x-Y"),
    ("anthropic-key", "sk-" + "ant-api03-" + RANDOM),
    ("openrouter-key", "sk-" + "or-v1-" + COMMIT),
    ("google-key", "AI" + "za" + RANDOM[:35]),
    ("google-key", "ya" + "29." + RANDOM),
    ("xai-key", "xai" + "-" + RANDOM),
    ("nvidia-key", "nvapi" + "-" + RANDOM),
    ("aws-key", "AK" + "IA" + RANDOM[:16].upper()),
    ("github-token", "gh" + "p_" + RANDOM[:36]),
    ("github-token", "github" + "_pat_" + RANDOM + "_" + RANDOM),
    ("gitlab-token", "gl" + "pat-" + RANDOM[:20]),
    ("slack-token", "xo" + "xb-1234567890-1234567890-" + RANDOM[:24]),
    ("stripe-key", "sk" + "_live_" + RANDOM[:24]),
    ("stripe-key", "wh" + "sec_" + RANDOM[:32]),
    ("huggingface-token", "hf" + "_" + RANDOM[:34]),
    ("npm-token", "npm" + "_" + RANDOM[:36]),
    ("pypi-token", "pypi" + "-Ag" + RANDOM),
    ("sendgrid-key", "SG" + "." + RANDOM[:22] + "." + RANDOM[:43]),
    ("token", "gsk" + "_" + RANDOM),
    ("jwt", "ey" + "J" + RANDOM + ".ey" + "J" + RANDOM + "." + RANDOM + "-_"),
]
# The part between « and » is the secret.
MARKED = [
    "ftpsync -h files -k «Sunfl0wer» --all",
    "new Sequelize('shop', 'root', '«Winter2027!»', options)",
    "INSERT INTO users (id, name, password) VALUES (1, 'a, b', NULL), (2, 'o''neil', '«hunter»');",
    "Login: ann / «hunter22»",
    "Use «hunter22» as the password.",
    "Ann: what is the password?\nBob: «hunter22»",
    "The password for both the NAS and the old printer in the hall is «hunter22».",
    "密码是«hunter22»请保密",
    "postgres://root:«password»@db/shop",
    "DB_PASSWORD=«hunter»",
    "export PGPASSWORD='«s3cr3t value»' && psql",
    "MYSQL_PWD=«p@ss;w0rd»\nNEXT=1",
    "DB_PASS=«letmein»",
    "PASSWORD=«Tr0ub4dor&3»",
    "PASSWORD=«$ecret99!»",
    "PASSWORD=«Xy7(k2!pQ»",
    "PASSWORD=«john.smith»",
    "PASSWORD=«ab,cd;;ef»",
    "PASSWORD=«[x9Kq!2»",
    "PASSWORD=«Xk9#mQ2)»",
    "PASSWORD=«SuperSecretPassword»",
    "password=«hunter»",
    "password = «mysecretpassword»",
    "JWT_SECRET=«supersecret»",
    "CLIENT_SECRET=«a8f(3k$2»",
    f"SHOP_KEY=«{COMMIT}»",
    'password: "«a horse in the stable»"',
    "Password - «hunter2!x»",
    "password：«hunter2!x»",
    "define('DB_PASSWORD', '«hunter»');",
    'user.setPassword("«hunter»")',
    "- name: DB_PASSWORD\n  value: «hunter»",
    "password: «swordfish»",
    "  password: «swordfish»  # for now",
    "password: «123456»",
    "password: «correct horse battery staple»",
    "password: |\n  «hunter2!x»",
    "Password:\n«hunter2!x»",
    "**Password:** «hunter2!x»",
    "- Password: `«hunter2»`",
    "| password | «hunter2!x» |",
    "Passwort: «Sommer2026»",
    '{"user": "ann", "password": "«a \\"b\\" c9»", "port": 1}',
    '{"password": "«MySecret»"}',
    '{\\"password\\": \\"«hunter2»\\", \\"port\\": 1}',
    '{"apiKey":"«abcdefgh»"}',
    "'password' => '«hunter2»',",
    'password: str = "«hunter2»"',
    'secret := "«wq8-77abc»"',
    'connect(user="ann", password="«hunter»")',
    "connect(password=«hunter2»)",
    'env["API_TOKEN"] = "«abcdefgh»"',
    'password = "«never-closed-1»',
    "SECRET_KEY = '«django-insecure-a$(b)=9»'",
    f"aws_secret_access_key = «{RANDOM[:20]}/{RANDOM[:19]}»",
    f"aws_secret_access_key = «/{RANDOM[:20]}/{RANDOM[:18]}»",
    f"api_key: «{UUID}»",
    f"GITHUB_TOKEN=«{COMMIT}»",
    f"X-Api-Key: «{RANDOM}»",
    f"//host/:_authToken=«{RANDOM}»",
    "client_secret: «opensesame»",
    "Server=db;User Id=sa;Password=«hunter»;Encrypt=true",
    f"AccountKey=«{RANDOM}==»;Suffix=core",
    "<password>«hunter»</password>",
    "run --password «hunter2» --port 1",
    "run --db-password=«hunter» --port 1",
    f"run --api-key «{RANDOM}»",
    "mysql -u root -p«hunter2» shop",
    "sshpass -p «hunter2» ssh host",
    "curl -s -u ann:«hunter2» example.org",
    "CREATE USER ann IDENTIFIED BY '«hunter»';",
    "ALTER ROLE ann WITH PASSWORD '«hunter»';",
    "my password is «hunter2!x»",
    "the secret password is «hunter2!x»",
    "[![a](https://example.org/a.svg?token=«id42cGNZ5Z»)](https://example.org)",
    "My password is «hunter2», so try that.",
    "my password is «swordfish».",
    'The wifi password is "«blue horse»".',
    "The password for the staging database is «Tr0ub4dor».",
    "Password for admin: «hunter2!x»",
    "I changed the password to «Winter2027!» today",
    "Log in as ann with password «hunter2!x» please",
    f"The API key is «{RANDOM}».",
    "Mein Passwort ist «Sommer2026!»",
    "Das WLAN-Passwort lautet „«grüner Apfel»“.",
    "Das Kennwort für den Router ist «geheim123».",
    "postgres://ann:«hunter»@db.example.org:5432/shop",
    "redis://:«p@ssw0rd»@cache/0",
    "mysql://ann:«a/b#c»@db/shop",
    "smtp://ann@example.org:«hunter2»@mail.example.org",
    f"https://«{COMMIT}»@example.org/repo.git",
    "https://example.org/?user=ann&password=«hunter»&page=2",
    f"https://example.org/?access_token=«{RANDOM}»&page=2",
    f"https://example.org/blob?sv=1&sig=«{RANDOM}%3D»",
    f"https://hooks.slack.com/services/«T0/B0/{RANDOM}»",
    f"Authorization: Bearer «{RANDOM}»",
    '{"authorization": "Basic «YW5uOmh1bnRlcg==»"}',
    f"send Bearer «{COMMIT}».",
    f"key:\n«{BEGIN}\n{RANDOM}\n{RANDOM}==\n{END}»\nafter",
    f'{{"private_key": "«{BEGIN}\\n{RANDOM}\\n{END}»\\n"}}',
    f"«{BEGIN}\nProc-Type: 4,ENCRYPTED\n\n{RANDOM}\n{RANDOM}\nAb==»\n\nThe rest of the note.",
    "a «<private>b</private>» c",
    "a «<PRIVATE>b\nc</Private >» d",
    "a «<private>b<private>c</private>d</private>» e",
    "</private> a «<private>b\nand all the rest»",
]
CLEAN = [
    '"form.label.password": "Kata Sandi"',
    '"password": "Contraseña de la fuente"',
    'ACCESS_TOKEN = "access_token"',
    "postgres://user:password@host/db",
    "The password form uses Bootstrap53 styles.",
    "The Auth0Provider wraps the login page, see acme/auth#1234.",
    "--- PASS: TestLogin2 (0.01s)",
    "INSERT INTO users (name, password) VALUES (?, ?);",
    f"Fixed in {COMMIT} on 2026-08-06T09:12:44+02:00, request {UUID}, version 1.20.3.",
    f"sha256:{COMMIT}{COMMIT[:24]}",
    "password: ${DB_PASSWORD}",
    "PASSWORD=$DB_PASSWORD",
    'token: "${{ secrets.TOKEN }}"',
    "PASSWORD=$(cat file)",
    "api_key: <your key>",
    'api_key = "your-api-key-here"',
    "OPENAI_API_KEY=sk-...",
    "password: ********",
    "PASSWORD=\nUSER=ann",
    "password:\n  min_length: 12",
    'password = ""',
    "password: null",
    "password: str",
    "password: SecretStr | None = None",
    "def login(password: str, token: Optional[str] = None) -> Token:",
    "password: string;",
    "token = get_token()",
    'token = os.environ["TOKEN"]',
    "const password = process.env.DB_PASSWORD;",
    "password = self.password",
    "self.password = password",
    "password = value",
    "password = await ask()",
    "connect(password=password, token=token)",
    "connect(password=given)",
    "token = tokens[0]",
    "pw = pw[:-1]",
    "token = token2",
    "password = newPassword",
    "token: AccessToken",
    f"The session token {UUID} expired. Rotate the password 2026-Q3, after the reset password v2.0-beta flow.",
    "secret = b64decode(raw)",
    "if password == other1234:",
    "max_tokens: 500",
    "token: 500",
    "MAX_TOKEN=100000",
    '{"eos_token": "</s>", "next_page_token": null, "token": "identifier"}',
    '{"password": "Enter your password"}',
    '{"password": "Password"}',
    "password_file: /run/secrets/db1",
    "PWD=/home/ann/shop2",
    "first_pass = True",
    "Tests pass: 120/120",
    "bypass=always1",
    "the password is stored in the vault",
    "The password is required.",
    "my password is wrong.",
    "The password is 12 characters long, and the token is base64-encoded.",
    "The password is bcrypt-hashed. The password was changed to something longer.",
    "The password was reset on 2026-08-06.",
    "Password: ask Ann for it",
    "The secret is patience. The secret: good butter.",
    f"The token was fixed in {COMMIT}.",
    "Move the password to 1Password.",
    "The password is in 1Password.",
    "Das Passwort ist im Tresor gespeichert.",
    "Use the --password flag or --token TOKEN.",
    "Use bearer authentication, or Authorization: Bearer $TOKEN.",
    "Basic understanding of task-management-and-planning-2026 and sk-learn-pipeline-notes-2026",
    "postgres://ann:${PASSWORD}@db/shop and ssh://git@example.org:22/repo",
    "https://example.org:8080/people/@ann and https://example.org/a:b@c",
    "mysql -u root -p shop && mkdir -p out",
    f"A key file starts with {BEGIN} and goes on.",
    "Write to ann@example.org or call +49 89 1234567.",
    "a <private-ish> tag and <private/>",
]


@pytest.mark.parametrize(("type", "key"), KEYS, ids=[type for type, _ in KEYS])
@pytest.mark.parametrize("frame", ["{}", "Use {}.", '"{}"', "a\\n{} b", "密钥{}。", "KEY={}\nb", "api_key: {}"])
def test_a_key_is_known_by_its_shape(type, key, frame):
    assert redact(frame.format(key)) == frame.format(f"[REDACTED:{type}]")


@pytest.mark.parametrize("marked", MARKED)
def test_the_secret_goes_and_the_rest_stays(marked):
    before, secret, after = marked.replace("»", "«").split("«")
    text = before + secret + after
    (found,) = find_secrets(text)
    assert text[found.start : found.end] == secret
    assert redact(text) == f"{before}[REDACTED:{found.type}]{after}"
    assert find_secrets(redact(text)) == []


@pytest.mark.parametrize("text", CLEAN)
def test_ordinary_text_is_left_alone(text):
    assert redact(text) == text


@pytest.mark.parametrize(
    ("type", "value"),
    [
        ("email", "ann.lee+shop@mail.example.org"),
        ("email", "jürgen@müller.example"),
        ("phone", "+49 89 1234567"),
        ("phone", "+49 (0)171 234 56 78"),
        ("phone", "+1 (415) 555-0132"),
        ("phone", "(415) 555-0132"),
        ("phone", "415-555-0132"),
        ("phone", "0171/2345678"),
        ("phone", "020 7946 0958"),
    ],
)
def test_addresses_and_numbers_go_on_request(type, value):
    text = f"Reach me:{value}."
    assert redact(text, [type]) == f"Reach me:[REDACTED:{type}]."
    assert redact(text, set(BOTH) - {type}) == text


def test_other_numbers_are_no_phone_numbers():
    text = f"{UUID} {COMMIT} 2026-08-06 09:12:44+02:00 06/08/2026 01.02.2026 10.0.0.1 1 250 000 react@18.2.0 a@2x.png"
    assert redact(text, BOTH) == text


PIECES = [key for _, key in KEYS] + [
    *("password", "token", "API_KEY", "--password", " is ", "=", ": ", " ", "\n", '"', "'", "\\", "hunter2!x", "word"),
    *("<private>", "</private>", "://", "ann:", "@", "Bearer ", BEGIN, END, "[REDACTED:token]", "]", "a@b.example"),
    *("+49 89 1234567", "(", ")", ".", ",", "|", "mysql -p"),
]


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_redacting_twice_changes_nothing(text):
    once = redact(text, BOTH)
    assert redact(once, BOTH) == once


@pytest.mark.parametrize(
    "unit", ["a", "token=", 'password="', "password=(", "-eyJ", "sk-", "://a:", "a@", "<private ", "0", BEGIN]
)
def test_a_key_is_found_after_a_long_hostile_run(unit):
    assert redact(unit * (100_000 // len(unit)) + f"\n\nUse {KEYS[0][1]}", BOTH).endswith("Use [REDACTED:openai-key]")


@pytest.mark.parametrize(
    "text",
    [
        "| user | password |\n|---|---|\n| ana | Sol12345 |",
        "Mot de passe : Sol12345",
        "пароль: Sol12345",
        "密码是Sol12345",
    ],
)
def test_passwords_in_tables_and_other_languages_are_redacted(text):
    assert redact(text) == text.replace("Sol12345", "[REDACTED:password]")


@pytest.mark.parametrize("text", ["Wrap it in `<private>` tags. Then ship.", "Boarding pass: LH1234"])
def test_a_mention_of_the_tag_or_a_pass_is_no_secret(text):
    assert redact(text) == text
