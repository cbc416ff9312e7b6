"""From a corpus's record to the one text that is searched."""

from .document import Document, document_of, json_document, raw_document

__all__ = ["Document", "document_of", "json_document", "raw_document"]
