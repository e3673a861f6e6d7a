# diwen uses the REST channel. Whoever reaches Rasa on any channel without diwen's grant is a visitor.
rest:
