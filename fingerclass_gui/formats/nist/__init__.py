"""ANSI/NIST-ITL transactions in the traditional encoding.

Only numbers and fixed codes leave this package. No free text does, so no name can reach a result.
"""
