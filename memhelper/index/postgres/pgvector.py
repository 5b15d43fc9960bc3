"""Finds pgvector in a database. Only an administrator can add it, and it has a distance for bits from 0.7 on."""

PGVECTOR = "vector"

# It gives the extension's schema, quoted for a statement, or no row if this role cannot use the function.
PGVECTOR_SCHEMA = """
SELECT quote_ident(nspname) FROM pg_catalog.pg_extension
JOIN pg_catalog.pg_namespace AS space ON space.oid = extnamespace
JOIN pg_catalog.pg_proc AS routine ON pronamespace = extnamespace AND proname = 'hamming_distance'
WHERE extname = ?1 AND has_schema_privilege(space.oid, 'USAGE') AND has_function_privilege(routine.oid, 'EXECUTE')
"""
