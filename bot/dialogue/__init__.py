"""diwen's side of the Rasa project in `bot/rasa`: its client, its NLU and its actions."""
