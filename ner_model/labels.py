"""What the shipped models tell apart. Scales, sheets, years and 档号 have exact forms, so rules read those."""

MENTION_TYPES = (
    "region",
    "site",
    "commodity",
    "stage",
    "method",
    "belt",
    "tectonic_unit",
    "rock",
    "mineral",
    "stratum",
    "structure",
    "geologic_age",
    "organisation",
    "person",
)
INTENTS = ("search", "off_topic", "greeting", "help", "thanks")
PARTS = ("request", "aside", "other_condition")
"""A search message is what is asked, the talk around it, and conditions that are not mentions, such as 品位高于1%."""
WINDOW = 128
"""The most characters that the model reads at once."""
