from memhelper.worker.curation.prompting import SCHEMA as SCHEMA
