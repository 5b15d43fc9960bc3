# The workers' config in compose.yaml. Each worker has a memory folder of its own, in a volume.
database: ${DATABASE_URL}
output: memory
passages: true

# To have facts distilled from added turns, remove the marks below and put OPENAI_API_KEY into .env.
# ai:
#     provider: openai
#     model: gpt-6-luna
#     api_key: ${OPENAI_API_KEY}
#     daily_calls: 1000
