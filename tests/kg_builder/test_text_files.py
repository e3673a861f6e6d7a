import pytest

from kg_builder.text_files import read_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("text", ["Müller", "José", "id,author\n1,Müller\n2,José\n", "编著者\nMüller、José\n"])
def test_accented_utf8_is_not_taken_for_gb18030(tmp_path, text, encoding):
    path = tmp_path / "authors.csv"
    path.write_bytes(text.encode(encoding))
    assert read_text(path) == text
