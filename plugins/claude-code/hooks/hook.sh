# Runs 'memhelper hook', unless memhelper is not installed or Claude Code's own settings run it already.

command -v memhelper >/dev/null || exit 0

project=${CLAUDE_PROJECT_DIR:-.}
# The main checkout's untracked settings apply in all its subfolders and worktrees.
git_folder=$(git -C "$project" rev-parse --path-format=absolute --git-common-dir 2>/dev/null)

for settings in \
    "$project/.claude/settings.json" \
    "$project/.claude/settings.local.json" \
    "${git_folder:-$project/.git}/../.claude/settings.local.json" \
    "${CLAUDE_CONFIG_DIR:-$HOME/.claude}/settings.json"; do
    if grep -Eiqs "memhelper(\.exe)?'? hook( |\")" "$settings"; then
        exit 0
    fi
done

exec memhelper hook
