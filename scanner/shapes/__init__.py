"""Rebuilding annotated sentences from a document, whatever shape they are written in.

`rebuilding` leads a document through these steps, unless it is plain CoNLL-U, which `treebank` reads at once.

1. `marks` finds the regions where labels stand close together.
2. `escapes` takes out the text that is inside a string literal or escaped for a web page.
3. The `lexers` turn the text into `groups` of rows of cells.
4. The sentences in a group run either `down` it, with a word and its labels in each row, or `across` it, with a row of
   words and rows of labels. For both, `words` tells which cells are the words.
"""

from .groups import Found
from .rebuilding import SentenceFinder

__all__ = ["Found", "SentenceFinder"]
