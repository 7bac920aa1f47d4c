import re
from importlib.resources import files
from pathlib import Path

import pytest

from bankbook.outputs.portal.own_files import Exclusions
from bankbook.outputs.portal.own_pages import OwnPages
from bankbook.outputs.portal.theme_mistakes import COLOURS, theme_mistakes
from bankbook.settings.project import Project
from support.banks import configure
from support.running import run

OWN_FILES = {"img/logo.png": b"", "own.css": b"[data-md-color-primary=brand] { --md-primary-fg-color: #123456 }"}


def mistakes(**mkdocs):
    project = Project((), config_file=Path("mkdocs.yml").resolve(), mkdocs=mkdocs)
    return list(theme_mistakes(project, OwnPages(Exclusions(mkdocs), files=OWN_FILES, overrides={"icon.svg": b""})))


@pytest.mark.parametrize(
    ("theme", "words"),
    [
        ({"logo": "docs/img/logo.png"}, "theme.logo names docs/img/logo.png, but docs/ has .* mean img/logo.png"),
        ({"favicon": "icon.png"}, "theme.favicon names icon.png, .* Did you mean icon.svg"),
        ({"palette": {"primary": "#123456"}}, "theme.palette.primary is #123456, .* `primary: custom`"),
        ({"palette": {"primary": None}}, "theme.palette.primary is empty .# starts a comment"),
        ({"palette": {"primary": "Indigo"}}, "theme.palette.primary is Indigo, .* Did you mean indigo"),
        ({"palette": [{"accent": "black"}, {"accent": "black"}]}, "theme.palette.accent is black, .*accent-fg-color"),
    ],
)
def test_a_mistake_is_named_once_with_its_file_and_its_fix(theme, words):
    (mistake,) = mistakes(theme=theme)
    assert re.match(f"mkdocs.yml: {words}", mistake)


def test_a_missing_stylesheet_or_script_is_named():
    found = mistakes(
        extra_css=["own.css?v=2", "gone.css"], extra_javascript=[{"path": "gone.js"}, "//cdn.example/a.js"]
    )
    assert [one.partition(",")[0] for one in found] == [
        "mkdocs.yml: extra_css names gone.css",
        "mkdocs.yml: extra_javascript names gone.js",
    ]


@pytest.mark.parametrize(
    "theme",
    [
        "material",
        {"logo": "./img/logo.png", "favicon": "icon.svg"},
        {"logo": "https://images.example/a.png", "favicon": "assets/images/favicon.png"},
        {"palette": [{"primary": "blue grey", "accent": "custom"}, {"primary": "brand"}, {"scheme": "slate"}]},
    ],
)
def test_what_works_gets_no_message(theme):
    assert mistakes(theme=theme) == []


def test_the_colours_are_the_themes():
    stylesheets = files("material") / "templates/assets/stylesheets"
    palette = next(one for one in stylesheets.iterdir() if re.fullmatch(r"palette.*\.css", one.name)).read_text()
    for key, names in COLOURS.items():
        assert set(names) == set(re.findall(rf"data-md-color-{key}=([a-z-]+)", palette))


def test_an_icon_that_the_theme_lacks_is_named(bank):
    bank.add("a")
    configure(site={"theme": {"icon": {"logo": "material/nope"}}})
    assert "Error: mkdocs.yml: the theme has no icon material/nope; name" in run("build", code=1).stderr
