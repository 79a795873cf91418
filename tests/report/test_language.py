import re

import pytest
from jinja2 import nodes

from netgain.report import catalogs, language
from netgain.report.text import TEMPLATES, environment, listing, number, percent

PATHS = sorted(language.CATALOGS.glob("*/*.po"))


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def places(text):
    return set(re.findall(r"%\(\w+\)s|%.?", text.replace("%%", "")))


@pytest.mark.parametrize("path", PATHS, ids=lambda path: path.stem)
def test_a_catalog_translates_exactly_the_messages_in_the_code(path):
    messages = [message for message in catalogs.read(path) if message.id]
    wanted = {(message.context, *forms(message.id)) for message in catalogs.in_the_code(path.stem) if message.id}
    assert {(m.context, *forms(m.id)) for m in messages} == wanted, "Run python -m netgain.report.catalogs"
    for message in messages:
        for english, translated in zip(forms(message.id), forms(message.string), strict=True):
            assert translated and not message.fuzzy, english
            assert places(translated) == places(english), english
            assert all(place.startswith("%(") for place in places(english)), f"Write a percent sign as %%: {english}"


def test_numbers_and_lists_follow_the_language():
    def shown():
        return number(1234.5, 2), percent(0.125), percent(0.0001), listing("abc"), listing("abcde", "or", most=3)

    with language.using("pt"):
        assert shown() == ("1.234,50", "12,5%", "menos de 0,1%", "a, b e c", "a, b ou mais 3")
    assert shown() == ("1,234.50", "12.5%", "under 0.1%", "a, b and c", "a, b or 3 more")


@pytest.mark.parametrize(
    "source",
    [
        "{{ ngettext('**%(num)s** row of %(name)s', '**%(num)s** rows of %(name)s', n, name=name) }}",
        "{% trans n=n %}**{{ n }}** row of {{ name }}{% pluralize %}**{{ n }}** rows of {{ name }}{% endtrans %}",
    ],
)
def test_a_message_is_markdown_and_its_values_are_text(source):
    assert environment().from_string(source).render(n=1200, name="*a*") == r"**1,200** rows of \*a\*"


def test_every_message_in_a_template_is_given_exactly_its_values():
    jinja, checked = environment(), 0
    for path in TEMPLATES.glob("*.md.j2"):
        for call in jinja.parse(path.read_text(encoding="utf-8")).find_all(nodes.Call):
            if getattr(call.node, "name", "") in ("_", "ngettext", "pgettext") and not call.dyn_kwargs:
                messages = " ".join(arg.value for arg in call.args[:2] if isinstance(arg, nodes.Const))
                given = {f"%({keyword.key})s" for keyword in call.kwargs}
                assert places(messages) - {"%(num)s"} == given, f"{path.name}:{call.lineno}"
                checked += 1
    assert checked > 500
