import json
import re
import struct
import zipfile

import pytest
from jsonschema import Draft7Validator

from support.banks import every_standing
from support.digests import digest_files
from support.graph import FOLDER_URL
from support.running import run, shared


@pytest.fixture
def package():
    run("publish", "agent", FOLDER_URL, "--name", "Acme [[rules]]\nand a name far too long for the manifest " * 4)
    with zipfile.ZipFile("bankbook-agent.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_it_is_scoped_to_the_folder_and_told_what_binds(package):
    manifest = json.loads(package["manifest.json"])
    agent = json.loads(package[manifest["copilotAgents"]["declarativeAgents"][0]["file"]])
    assert agent["capabilities"] == [{"name": "OneDriveAndSharePoint", "items_by_url": [{"url": FOLDER_URL}]}]
    assert len(agent["instructions"]) <= 8000
    for words in (
        "Only the Digest binds",
        "which team",
        "scope",
        "Exceptions",
        "last day against today",
        "title and id",
        "as permission",
    ):
        assert words in agent["instructions"]
    sizes = {kind: struct.unpack(">II", package[file][16:24]) for kind, file in manifest["icons"].items()}
    assert sizes == {"color": (192, 192), "outline": (32, 32)}


def test_the_labels_that_it_is_sent_to_are_in_the_parts(package, bank):
    every_standing(bank)
    for number in range(51):  # enough for a shared list
        bank.add(f"wide{number}", "PolicyRule")
    bank.exception("january", "rule", effective_to="2030-01-31")
    parts = "".join(
        data.decode() for name, data in digest_files(bank.edition()).items() if re.search("parts/.*txt", name)
    )
    labels = re.findall(r'"(.+?)"', json.loads(package["declarativeAgent.json"])["instructions"])
    assert {"What binds the repo", "Replaces", "Exceptions with no last day"} < set(labels)
    assert [label for label in labels if label not in parts] == []


@pytest.mark.parametrize(
    ("file", "schema"), [("manifest.json", "MicrosoftTeams-v1.30"), ("declarativeAgent.json", "declarative-agent-v1.8")]
)
def test_it_fits_microsofts_schemas(package, file, schema):
    validator = Draft7Validator(json.loads(shared(f"schemas/{schema}.schema.json").read_text(encoding="utf-8")))
    assert [error.message for error in validator.iter_errors(json.loads(package[file]))] == []
