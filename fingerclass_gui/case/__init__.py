"""The work on a case: adding, cutting and classifying its prints, and reporting on them.

A function named `plan_...` only reads the case, and returns what is left to do.
"""
