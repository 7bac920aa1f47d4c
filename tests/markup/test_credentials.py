import pytest

from bankbook.markup.scrubbing.scrub import scrub

RANDOM = "Zq7hT2mK9x" + "W4bN6v"
FORMS = [
    # Spacing, quoting and case
    'password    = "{}"',
    "password\t:\t{}",
    "PassWord={}",
    "aws_secret_access_key     = {}",
    '"SecretAccessKey": "{}"',
    '{{\\"client_secret\\":\\"{}\\"}}',
    "secretKey: {}",
    "'api-key' => '{}',",
    'token := "{}"',
    'password: str = "{}"',
    'os.environ["DB_PASSWORD"] = "{}"',
    "Password: “{}”",
    "**API key:** `{}`",
    "- **Password**: {}",
    "define('DB_PASSWORD', '{}');",
    'client.setPassword("{}");',
    # JSON and YAML
    '"token": "{}"',
    '"auth":"{}"',
    '"password":\n    "{}"',
    "password: |\n  {}",
    "password: {} # the old one",
    "- name: DB_PASSWORD\n  value: {}",
    '{{"name": "API_TOKEN", "value": "{}"}}',
    "password: &pw {}",
    "password: # live\n  {}",
    "password: |  \n  first line\n  {}",
    "passwords:\n  admin: {}",
    "- value: {}\n  name: DB_PASSWORD",
    "- --password\n- {}",
    'password = """{}"""',
    '{{"ParameterKey":"DBPassword","ParameterValue":"{}"}}',
    '"adminPassword": {{\n  "value": "{}"\n}}',
    'variable "db_password" {{\n  type = string\n  default = "{}"\n}}',
    "| password | {} |",
    # XML
    '<property name="connection.password">{}</property>',
    '<add value="{}" key="ApiKey"/>',
    '<setting name="Password" serializeAs="String"><value>{}</value></setting>',
    "<key>Password</key>\n<string>{}</string>",
    "<password>{}</password>",
    '<wsse:Password Type="text">\n  {}\n</wsse:Password>',
    "<apiKey><![CDATA[{}]]></apiKey>",
    '<add key="SmtpPassword" value="{}" />',
    '<user name="a" password="{}"/>',
    "<name>db.password</name>\n<value>{}</value>",
    # Environment files
    "PRIVATE_KEY={}",
    "DB_PASS={}",
    "export STRIPE_KEY='{}'",
    "SECRET_KEY_BASE={}",
    "MYSQL_PWD={}",
    "PGPASSWORD={} psql",
    "spring.datasource.password={}",
    "//registry.example/:_authToken={}",
    "ENV DB_PASSWORD {}",
    '$env:API_TOKEN = "{}"',
    # Connection strings
    "Server=db; User Id=a; Password = {}; Encrypt=true",
    "Driver=x;PWD={{{}}};",
    "host=db password={} sslmode=require",
    "https://api.example/v1?access_token={}&page=2",
    "CREATE USER a WITH PASSWORD '{}';",
    "CREATE USER a IDENTIFIED BY '{}';",
    "machine a.example login ana password {}",
    "jdbc:oracle:thin:scott/{}@db:1521/x",
    "app:{}@tcp(db:3306)/shop",
    "requirepass {}",
    # Command lines and headers
    "keytool -storepass {}",
    "echo {} | docker login --password-stdin",
    "gh secret set TOKEN --body {}",
    'dotnet user-secrets set "Db:Password" "{}"',
    "npm config set //registry.example/:_authToken {}",
    'ConvertTo-SecureString "{}" -AsPlainText',
    "vault login {}",
    "curl -u admin:{} https://x.example",
    'curl -s \\\n  --user "admin:{}" https://x.example',
    "tool --password {} --verbose",
    "tool --client-secret={}",
    "mysql -u root -p{} shop",
    "docker login -u ana -p {} registry.example",
    "sshpass -p '{}' ssh host",
    "redis-cli -h cache -a {}",
    "java -Ddb.password={} -jar a.jar",
    "aws configure set aws_secret_access_key {}",
    "Authorization: token {}",
    "Authorization: Basic {}",
    "curl -H 'X-Api-Key: {}' https://x.example",
]


@pytest.mark.parametrize("is_record", [True, False])
@pytest.mark.parametrize("form", FORMS)
def test_a_secret_goes_however_it_is_assigned(form, is_record):
    result = scrub(f"İ\n{form.format(RANDOM)}\nEnd", is_record=is_record)
    assert result.text == f"İ\n{form.format('[redacted]')}\nEnd"
    assert [problem.rule for problem in result.problems(1)] == ["credential"]


@pytest.mark.parametrize(
    "value",
    [
        f"ab${RANDOM}",
        f"p4ss.{RANDOM}",
        f"{RANDOM}/K7+a==",
        f"${RANDOM}",
        f"({RANDOM}",
        f"a&b;{RANDOM}(",
        "Summer2024!",
        "hunter22",
        "P@ssw0rd",
        "correct-horse-battery-9",
        "83920174",
        "ZqhTmKxWbNvRpLsD",
        "0f3a9c1e-8b7d-4c2a-9e1f-5d6b7a8c9d0e",
    ],
)
@pytest.mark.parametrize("form", ['password: "{}"', "DB_PASSWORD={}", "<password>{}</password>"])
def test_a_password_may_hold_any_character(form, value):
    assert scrub(form.format(value), is_record=True).text == form.format("[redacted]")


@pytest.mark.parametrize(
    "text",
    [
        "Authorization: Basic authentication is forbidden.",
        "Authorization: Basic Authentication, or Authorization: OAuth2-client-credentials",
        "Set `existingSecret: postgres-credentials-v2`.",
        "secretName: tls-cert-2026, secret: prod-db-2024 and --secret payments-api-01",
        "DB_SECRET=prod/db/password-v2",
        "passwordSecret: orders-db-01",
        "password: db-credentials-2026",
        "secretKeyRef:\n  name: orders-db-2\n  key: password",
        "token_url: https://login.example/oauth2/v2/token",
        "password_file: /run/secrets/db1 or password: /run/secrets/db1",
        "api_key: ${{ secrets.API_KEY_2 }} or token: {{ vault.token2 }} or password: <your-password-1>",
        'api_key = os.environ["KEY_2"]; token = response.data.token2; secret = get_secret_v2(name)',
        "token: base64url, as in postgres://user:password@host/db",
        "credentials:\n  client_id: 0f3a9c1e-8b7d-4c2a-9e1f-5d6b7a8c9d0e",
        "API_KEY=YOUR_API_KEY_V2",
        "CACHE_KEY=orders-2026",
        "Password: Argon2id, or password: PBKDF2-HMAC-SHA256. Password: 12-character minimum",
        '"password": "must have 12 characters"',
        "max_tokens: 100000000, bypass: rule-2026-01 and author: ana1984x",
        "Rotate the token 2026-01-05, and the password every-90-days.",
        "curl -u admin:$PASSWORD and mysql -p shop2026db and docker run -p 8080:8080 -u 1000:1000",
    ],
)
def test_a_record_keeps_names_variables_and_words(text):
    assert scrub(text, is_record=True).text == text


def test_a_generated_secret_goes_wherever_its_text_repeats_it():
    result = scrub(f"token: {RANDOM}\nLog in with {RANDOM}.", is_record=True)
    assert (result.text.count("[redacted]"), [problem.line for problem in result.problems(1)]) == (2, [1, 2])


def test_a_memory_gives_a_name_no_such_benefit():
    assert scrub("secret: prod-db-2024-main").text == "secret: [redacted]"


def test_a_secret_in_front_matter(bank):
    bank.add("a", "Context", db_password=RANDOM, summary=f"Use token={RANDOM}")
    assert (bank.record("a").extra, bank.record("a").summary) == (
        {"db_password": ("[redacted]",)},
        "Use token=[redacted]",
    )
    assert [(one.line, one.rule) for one in bank.load().findings] == [(8, "credential"), (9, "credential")]
