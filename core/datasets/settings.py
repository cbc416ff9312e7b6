"""What a dataset reader is told."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..arguments import make_several, several
from ..errors import SettingsError
from ..sentences import SPLITS, TASKS


@dataclass(frozen=True)
class DatasetSettings:
    """How to read a dataset that is not in a published form. What is left out is recognised from the files.

    A column is a number from 1, or a field's name. A field's name may have dots, which lead into nested fields.

    Args:
        name: The dataset's name. By default it is that of its folder.
        split: The split of all the files. By default each file's name gives it.
        word_column: The column of the words.
        label_columns: The column of each task's labels.
        label_names: For each task whose labels are integers, their names in order.
        text_field: A field to read as plain text, with no labels or answers.
        encoding: The encoding of text files.
        question_field: The field of an item's question, or the field of each of its own texts.
        choices_fields: One field that lists an item's choices, or a field for each choice.
        answer_field: The field of the answer: a key to the choices, a short answer or a solution.
        context_field: The field of a passage that the question is about.
        subject_field: The field of the subject, by which scores are grouped.
        solution_field: The field of a worked solution, a patch, or a reference translation or summary.
        ignore_fields: Fields that are no part of an item.
        key_file: A file with each item's answer on a line.
    """

    name: str | None = None
    split: str | None = None
    word_column: int | str | None = None
    label_columns: Mapping[str, int | str] = field(default_factory=dict)
    label_names: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    text_field: str | None = None
    encoding: str = "utf-8-sig"
    question_field: str | Sequence[str] | None = None
    choices_fields: Sequence[str] = ()
    answer_field: str | None = None
    context_field: str | None = None
    subject_field: str | None = None
    solution_field: str | None = None
    ignore_fields: Sequence[str] = ()
    key_file: str | None = None

    def __post_init__(self) -> None:
        if self.split not in (None, *SPLITS):
            raise SettingsError(f"No split {self.split!r}. The splits are {', '.join(SPLITS)}.")
        for task in (*self.label_columns, *self.label_names):
            if task not in TASKS:
                raise SettingsError(f"No task {task!r}. The tasks are {', '.join(TASKS)}.")
        columns = [self.word_column, *self.label_columns.values()]
        if any(isinstance(column, int) and column < 1 for column in columns):
            raise SettingsError("Columns count from 1.")
        if self.text_field and self.names_columns:
            raise SettingsError("--text-field reads plain text, so it takes no --word-column or --label-column.")
        if self.names_item_fields and (self.text_field or self.names_columns):
            raise SettingsError("The fields of a question go with no --text-field, --word-column or --label-column.")
        make_several(self, "choices_fields", "ignore_fields")
        if not isinstance(self.question_field, str):
            object.__setattr__(self, "question_field", several(self.question_field or ()) or None)
        if self.key_file:  # it is stored, and read again from another folder
            object.__setattr__(self, "key_file", os.path.abspath(self.key_file))

    @property
    def question_fields(self) -> tuple[str, ...]:
        return several(self.question_field or ())

    @property
    def names_columns(self) -> bool:
        """Whether the columns of a tagging dataset are given."""
        return self.word_column is not None or bool(self.label_columns)

    @property
    def names_item_fields(self) -> bool:
        """Whether any field of a question benchmark is given."""
        fields = self.question_field, self.choices_fields, self.answer_field, self.context_field, self.subject_field
        return any((*fields, self.solution_field, self.ignore_fields, self.key_file))
