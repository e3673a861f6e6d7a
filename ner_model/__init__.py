"""The taggers. `tagger` is what the product calls; `networks` and `training` need the `train` extra."""
