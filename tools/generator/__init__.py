"""Generates Java programs that are hard on a compiler for value objects. A seed decides the whole program."""

from .program import SUPPORT, THRESHOLD, generate

__all__ = ["SUPPORT", "THRESHOLD", "generate"]
