"""One turn of dialogue: link names, merge with the last query, run it and word the reply."""
