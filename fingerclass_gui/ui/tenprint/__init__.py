"""The Tenprint workspace: a subject's ten fingers as on a card, with their codes."""
