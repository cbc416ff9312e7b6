import io

import pytest

from tagleak.core.tables import TableError, separator_of, table_rows


@pytest.mark.parametrize(
    ("name", "head", "separator"),
    [
        ("a.tsv", "One, two, three?\t3\nFour, five, six?\t6\n", "\t"),
        ("a.csv.gz", "text,id\none; two,1\nthree; four,2\n", ","),
        ("a.csv", "text;share\none;0,5\ntwo;0,7\n", ";"),
        ("a.csv", "A title\n\ntext\tid\none, two\t1\nthree\t2\n", "\t"),
        ("a.csv", "text\none; two\nthree\nfour | five\n", ","),
        ("a.txt", 'text,id\n"one\ttwo",1\n"cut', ","),
    ],
)
def test_the_separator(name, head, separator):
    assert separator_of(name, head) == separator


def rows(text, separator, **limit):
    read = list(table_rows(io.StringIO(text, newline=""), separator, **limit))
    assert "".join(raw for _, raw in read) == text
    return [cells for cells, _ in read]


def test_quotes_among_tabs_are_text_unless_they_are_as_in_csv():
    assert rows('1\t"Go," he said.\n2\t"a\nb ""c"""\n', "\t") == [["1", '"Go," he said.'], ["2", 'a\nb "c"']]
    assert rows('1\t"Go on\n2\tand on"\n3\tend\n', "\t") == [["1", '"Go on'], ["2", 'and on"'], ["3", "end"]]
    assert rows('1\t"Go on\n2\tend\n', "\t") == [["1", '"Go on'], ["2", "end"]]


@pytest.mark.parametrize(("text", "is_too_large"), [('a,b\n1,"cut\n', False), ("a,b\n1," + "x" * 30, True)])
def test_a_faulty_row_has_its_line(text, is_too_large):
    with pytest.raises(TableError) as error:
        rows(text, ",", limit=20)
    assert (error.value.line, error.value.is_too_large) == (2, is_too_large)
