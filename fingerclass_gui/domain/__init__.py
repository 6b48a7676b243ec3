"""The vocabulary that every layer shares: frozen dataclasses and enums."""
