"""Examiners' labels: sessions, blinding, adjudication, and labels from and to other places."""
