# The servers' config in compose.yaml. A server has no memory folder.
database: ${DATABASE_URL}
