"""Leaves requests for the worker and asks for its status, without holding its lock."""
