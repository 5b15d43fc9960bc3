"""Keeps the worker running: its loop, its threads and its reports."""
