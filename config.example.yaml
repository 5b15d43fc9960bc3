# This config works as it is. In the checkout, it reads this project's own decisions from memory/.
# Relative paths start at this file's folder. ~ and ${ENV} are expanded when a value is used.
# docs/configuration.md describes every key.

# The memories are kept in this folder, as Markdown files.
output: memory

# Several hosts can share the store in PostgreSQL. docs/postgresql.md says how.
# database: ${DATABASE_URL}

# The sources' own words are searched beside the memories. This needs no model.
passages: true

# A model turns the sources into memories. To use one, remove the # from the four lines below.
ai:
    # provider: openai
    # model: gpt-6-luna
    # api_key: ${OPENAI_API_KEY}
    # daily_calls: 200

# The worker reads these folders and files. A scope keeps their memories apart from the others.
input_files:
    # - docs
    # - { path: ~/notes, scope: home, exclude: ['drafts/**'] }

# The worker reads the rows of these databases.
# The drivers mysql and postgres take host, port, user, password and database in place of path.
input_dbs:
    # - driver: sqlite
    #   path: chat.db
    #   include_tables: [messages]
    #   where: { messages: "role = 'user'" }

# Entries can be anchored to the code in these folders. Add "scope: NAME" to give a project its own memories.
projects:
    - { path: . }

# The worker pauses this long between two rounds of work.
interval_seconds: 30

# A model merges overlapping entries this often.
compaction_interval_hours: 24

# The block of memories that inject returns is at most this large.
injection_max_bytes: 12000

# With "agents", what agents propose waits for a person's approval. With "all", distilled and imported entries do too.
review: none

# With true, searches use local embeddings as well as the full-text index.
semantic: false

# With "commit: true", the worker commits its changes to git.
git: { commit: false }
