-- PostgreSQL's image runs this once, as the superuser. memhelper's own role is none.
\getenv password MEMHELPER_DB_PASSWORD
CREATE ROLE memhelper LOGIN PASSWORD :'password';
CREATE DATABASE memhelper OWNER memhelper;
