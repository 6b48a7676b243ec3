"""The Label workspace: blind, assisted and adjudication sessions."""
