"""A made-up benchmark, its items in other words, and a stand-in for an embedding model."""

import numpy as np

ITEMS = [
    {
        "question": "Marguerite keeps 14 beehives in her orchard. Each hive gives 6 jars of honey, and she sells "
        "25 jars at the village market. How many jars of honey does she have left?",
        "answer": "59",
    },
    {
        "question": "A ferry carries 48 passengers across the fjord on each trip. It makes 7 trips on Sunday, and 19 "
        "passengers travel without a ticket. How many passengers had a ticket?",
        "answer": "317",
    },
    {
        "question": "Osvaldo glazes 9 teapots every morning in his pottery. After 12 mornings, 15 teapots crack in the "
        "kiln. How many teapots are still whole?",
        "answer": "93",
    },
]
HONEY = (
    "In the orchard of Marguerite stand 14 beehives, and every hive yields 6 jars of honey. At the market in her "
    "village, 25 jars are sold. What number of honey jars remains?"
)
FERRY = (
    "On Sunday a ferry crosses the fjord 7 times, with 48 passengers per trip. Of these passengers, 19 have no ticket. "
    "What is the number of passengers with tickets?"
)
GERMAN = (
    "Osvaldo glasiert jeden Morgen 9 Teekannen in seiner Töpferei. Nach 12 Morgen zerspringen 15 Teekannen im Ofen. "
    "Wie viele Teekannen sind noch ganz?"
)
PROSE = "The committee met again in the spring, and agreed on very little. Its chairman wrote a long letter. " * 20


class ByNames:
    """Embeds a text by which of some words it has."""

    def __init__(self, *_):
        self.seen = []

    def __call__(self, texts):
        self.seen += texts
        rows = np.array([[name in text for name in ("Marguerite", "fjord", "Osvaldo")] for text in texts], np.float32)
        return np.column_stack([rows, ~rows.any(axis=1)]).astype(np.float32)

    def kept(self, texts):
        return ByNames()(texts)
