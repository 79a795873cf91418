from netgain.config.reference import reference


def test_the_committed_reference_is_what_the_schema_gives(request):
    assert (request.config.rootpath / "docs" / "config.md").read_text(encoding="utf-8") == reference()
