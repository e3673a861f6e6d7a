"""The errors that users can put right. Each message is Chinese, names the cause and says what to do."""


class DiwenError(Exception):
    """Shown as one message, without a traceback."""


class InputError(DiwenError):
    """A file, question or setting cannot be used as given."""


class UnavailableError(DiwenError):
    """The graph or a service cannot be reached just now."""
