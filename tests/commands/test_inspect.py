from netgain.commands.inspect import inspect


def test_inspect_shows_each_column_as_read(tmp_path, capsys):
    path = tmp_path / "air.csv"
    path.write_text("day;gas;site\n01/02/2024;2,5;Pisa\n03/02/2024;-200,0;pisa\n04/02/2024;3,5;Pisa\n;;\n")
    inspect(str(path), ["data.missing=-200"])
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert lines[0] == "air.csv: 3 rows, 3 columns, 1 missing cell"
    assert "gas number 1 2.5 to 3.5, mean 3, 2 distinct" in lines
    assert "site category 0 1 level: 'Pisa'" in lines
    assert "1 empty row was left out." in lines
    assert any("data.day_first" in line for line in lines)
    assert lines[-1].startswith("digest: ")
