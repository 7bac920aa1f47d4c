import pytest

from bankbook.markup import frontmatter
from bankbook.markup.conversion.prepared import GAP, Prepared
from bankbook.markup.templates.rewriting import without_template_tags
from bankbook.model.record import Status
from bankbook.sources.adr.adr_file import AdrFile, parse_adr
from bankbook.sources.adr.words.vocabulary import Vocabulary

OPENING = "---\ntitle: Backups\nstatus: approved\n---\n\n"


def rewritten(text, name="a.md.tmpl"):
    prepared = Prepared()
    result = without_template_tags(text, name, prepared)
    assert result.count("\n") == text.count("\n")
    return " ".join(result.split()), [(one.rule, one.line) for one in prepared.problems]


def policy(text, name="backups.html.md.erb"):
    return parse_adr(AdrFile(text.encode(), name, "policies", Vocabulary(), is_policy=True))


@pytest.mark.parametrize("name", ["a.md", "a.html.md.erb", "a.mdx"])
@pytest.mark.parametrize(
    "comment",
    [
        "<%# hush\nhush %>",
        "{# hush #}",
        "{{/* hush */}}",
        "{{- /* hush\n\nhush */ -}}",
        "{{! hush }}",
        "{{!-- }} hush --}}",
        "{/* hush */}",
        "{% comment %}\nhush `x`\n{% if y %}\n{% endcomment %}",
        "{%- # hush -%}",
        "{{< comment >}}hush{{< /comment >}}",
        "<% # hush %>",
    ],
)
def test_a_comment_is_left_out(comment, name):
    assert rewritten(f"One. {comment} Two.", name) == ("One. Two.", [])


@pytest.mark.parametrize(
    "part",
    [
        "{% if a %}x{% if b %}y{% endif %}z{% else %}w{% endif %}",
        "{% ifversion ghes %}x{% endif %}",
        "<% if a %>\nx<% list.each do |one| %>y<% end %>z\n<% end %>",
        "<% if (a) { %>x<% } else { %>y<% } %>",
        "{{if .A}}x{{range .B}}y{{end}}z{{- end -}}",
        "{{#needsHipaa}}x{{/needsHipaa}}",
        "{{#if a}}x{{else}}y{{/if}}",
    ],
)
def test_text_under_a_condition_is_left_out_with_a_finding(part):
    assert rewritten(f"One.\n{part}\nTwo.") == (f"One. {GAP} Two.", [("conditional", 2)])


def test_an_unclosed_tag_takes_the_rest_and_puts_the_status_in_doubt():
    parsed = policy(f"{OPENING}Keep copies.\n\n<%# hush")
    assert "hush" not in parsed.body.html
    assert parsed.record.status is None
    assert ("template", 8) in [(one.rule, one.line) for one in parsed.problems]


@pytest.mark.parametrize(
    "text",
    [
        "Staff of {{.Name}} ask <%= owner %> or {{ site.team | upcase }} at {{< param team >}}.",
        "# {{.Name}} backups",
        "{{ signature }}",
        "Write `{# this #}` or ``{% if a %}`{% endif %}``.",
        "```\n{% if a %}x{% endif %}\n<%# y %>\n```",
        "Code:\n\n    {% if a %}x{% endif %}",
        "The {% if %} tag starts a condition.",
        "## Scope {#scope}\n\n## Terms {#terms}",
    ],
)
def test_placeholders_and_code_stay(text):
    assert without_template_tags(text, "a.md", Prepared()) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("{% raw %}{% if a %}x{% endif %}{% endraw %}", "{% if a %}x{% endif %}"),
        ("{% assign a = 1 %}{{ $b := 2 }}<% c = 3 %>One.", "One."),
        ("<%= warning_text('Don\\'t share keys.') %>", "> Don't share keys."),
        ('{% include note.html content="Ask first." %}', "> Ask first."),
        ('{{% alert title="Note" color="info" %}}\nAsk first.\n{{% /alert %}}', "**Note** Ask first."),
        ("<%= partial 'partials/page_toc' %>", ""),
        (
            '[a]({{< ref "b.md" >}}) [c]({% link d/e.md %}) [f]({{ site.baseurl }}/g/)',
            "[a](b.md) [c](/d/e.md) [f](/g/)",
        ),
    ],
)
def test_other_tags_leave_their_words(text, expected):
    assert rewritten(text) == (expected, [])


def test_an_included_file_is_a_finding():
    assert rewritten("One.\n\n{% include terms.md %}") == (f"One. {GAP}", [("include", 3)])


def test_mdx_loses_its_code_and_keeps_the_text_of_its_components():
    body = (
        "import {\n  Tabs } from 'tabs'\nexport const hush = 1\n\n<Tabs items={['a b']}>\n"
        '    <Tab value="Linux" icon={<Icon />}>\n        Staff must:\n\n        - lock\n          - screens\n'
        "    </Tab>\n</Tabs>\n\n{internal && (\n  <p>hush</p>\n)}\n"
    )
    html = policy(OPENING + body, "backups.mdx").body.html
    assert " ".join(html.split()) == (
        f"<p><strong>Linux</strong> Staff must:</p> <ul> <li>lock<ul> <li>screens</li> </ul> </li> </ul> <p>{GAP}</p>"
    )


def test_a_tag_is_neither_the_title_nor_a_heading():
    parsed = policy(f"{OPENING}# <%= current_page.data.title %>\n\nKeep copies.\n\n## Scope\n\nAll.")
    assert (parsed.record.title, parsed.record.status) == ("Backups", Status.ACCEPTED)
    assert parsed.body.headings == ("Scope",)


@pytest.mark.parametrize(
    "banner",
    [
        "<%= partial 'partials/deprecated' %>",
        "<%= warning_text('This policy has been withdrawn.') %>",
        "{{< draft >}}",
        "<% if old %>\nThis policy is superseded.\n<% end %>",
    ],
)
def test_a_banner_in_a_tag_keeps_a_policy_out_of_force(banner):
    assert policy(f"{OPENING}{banner}\n\nStaff must keep copies.").record.status is not Status.ACCEPTED


def test_a_private_span_holds_though_its_tags_are_in_comments():
    assert "hush" not in policy(f"{OPENING}One. {{# <private> #}}hush{{# </private> #}} Two.").body.html


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("name: Backups\nsatisfies:\n  TSC:\n    - A1.2\n---\n# Scope", ["name", "satisfies"]),
        ("title: Backups: a guide\n---\n# Scope", ["title"]),
        ("Backups\n---\n# Scope", []),
        ("note: read this first\n---\n# Scope", []),
        ("Status: accepted\nDate: 2024-01-05\n\n---\n# Scope", []),
        ("status: accepted\ndate: 2024-01-05\n\n# Backups\n\n---\n# Scope", []),
        ("name: Backups\n\nSome words.\n\n---\n# Scope", []),
    ],
)
def test_a_header_needs_no_opening_dashes(text, keys):
    split, (fields, _) = frontmatter.read(text)
    assert [one.key for one in fields] == keys
    assert split.body == ("# Scope" if keys else text)
    assert text.split("\n")[split.body_line - 1 :] == split.body.split("\n")


ABOUT_TAGS = "# 1. Use Jinja\n\nStatus: Accepted\n\nIt has {% if x %} and {% endif %}, and ERB has <%# too.\n\n"


def test_an_adr_that_only_speaks_of_tags_is_unchanged():
    parsed = parse_adr(AdrFile(f"{ABOUT_TAGS}{{{{ name }}}}\n\nLast.\n".encode(), "0001-a.md", "adr", Vocabulary()))
    assert parsed.header.record.status is Status.ACCEPTED and not parsed.problems
    assert "{% if x %} and {% endif %}" in parsed.body.markdown and "Last." in parsed.body.markdown


@pytest.mark.parametrize("used", ["{# hush #}", "A {% comment %}hush{% endcomment %}", "{% if a %}hush{% endif %}"])
def test_an_adr_that_uses_tags_loses_what_they_hide(used):
    parsed = parse_adr(AdrFile(f"# 1. A\n\nStatus: Accepted\n\n{used}\n".encode(), "0001-a.md", "adr", Vocabulary()))
    assert "hush" not in parsed.body.markdown


def test_pandocs_page_break_is_dropped_unless_it_is_code_or_in_a_sentence():
    assert rewritten("A\n\n\\pagebreak\n\nB \\newpage\n\n```\n\\newpage\n```\n", "a.md") == (
        "A B \\newpage ``` \\newpage ```",
        [],
    )
