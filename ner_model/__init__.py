"""The BERT-BiLSTM-CRF tagger: inference, and under `training` its text, training and export."""
