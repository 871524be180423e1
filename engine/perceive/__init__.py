"""Parsers and looks: they turn a call into facts, and decide nothing."""
