"""A benchmark without labels: one field of plain text in each record."""

from ..errors import InputError
from ..nested import field_value
from ..sentences import Sentence
from ..wording import storable
from .source import DatasetFile, Source, id_of, is_strings


def read_text_field(source: Source) -> DatasetFile | None:
    """One unlabelled sentence for each record. A list of strings is joined with spaces."""
    if not (source.records and (name := source.settings.text_field)):
        return None
    sentences = []
    for row, extent in zip(source.records.rows, source.records.extents, strict=True):
        value = field_value(row, name)
        if is_strings(value):
            value = " ".join(value)
        if not isinstance(value, str):
            raise InputError(source.path, extent.start + 1, f"no text in {name!r}. The fields are: {', '.join(row)}.")
        sentences.append(Sentence(tuple(storable(value).split()), sent_id=id_of(row)))
    return DatasetFile(sentences, source.records.extents)
