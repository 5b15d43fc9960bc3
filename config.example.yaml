# Works as it is: in the checkout it reads this project's own decisions in memory/.
# Relative paths start at this file. ~ and ${ENV} expand when a value is used. See docs/configuration.md.
output: memory

ai:
    provider: extractive # needs no key and is no LLM: it keeps sections and rows word for word
    # provider: openai
    # model: gpt-6-luna
    # api_key: ${OPENAI_API_KEY}
    # daily_calls: 200

input_files:
    # - docs
    # - { path: ~/notes, scope: home, exclude: ['drafts/**'] }

input_dbs:
    # - driver: sqlite # mysql and postgres take host, port, user, password and database
    #   path: chat.db
    #   include_tables: [messages]
    #   where: { messages: "role = 'user'" }

projects:
    - { path: . } # the code that entries are anchored to; add scope: NAME for a store of its own

interval_seconds: 30
compaction_interval_hours: 24
injection_max_bytes: 12000
review: none # agents or all: new entries wait for a person's approval
semantic: false # true: local embeddings beside full-text search
git: { commit: false }
