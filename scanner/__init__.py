"""Scanning corpora, and acting on what a scan found."""

from .clean.corpus import clean_corpus
from .clean.dataset import clean_dataset
from .corpora import CorpusDocument, corpus_document, list_corpora, prune_corpus, remove_corpus
from .gate import Gate, check_gate
from .lookup import LookupResult, LookupSettings, TextCount, lookup, lookup_text
from .rejection_files import load_rejections, save_rejections
from .reviewing import reject_copies, restore_copies, review_copies
from .run.merging import merge
from .run.scanning import ScanResult, scan
from .settings import ScanSettings
from .showing import SentenceEvidence, sentence_evidence

__all__ = [
    "CorpusDocument",
    "Gate",
    "LookupResult",
    "LookupSettings",
    "ScanResult",
    "ScanSettings",
    "SentenceEvidence",
    "TextCount",
    "check_gate",
    "clean_corpus",
    "clean_dataset",
    "corpus_document",
    "list_corpora",
    "load_rejections",
    "lookup",
    "lookup_text",
    "merge",
    "prune_corpus",
    "reject_copies",
    "remove_corpus",
    "restore_copies",
    "review_copies",
    "save_rejections",
    "scan",
    "sentence_evidence",
]
