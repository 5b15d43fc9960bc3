"""Gathers what each page shows, in one module a page. The routes have checked that the caller reaches the scope."""
