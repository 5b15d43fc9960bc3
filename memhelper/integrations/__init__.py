"""Hooks for agent clients, and the setup of those clients."""
