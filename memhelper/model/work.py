"""Lists the kinds of entry that track work, and the ways in which their status may change."""

WORK_KINDS = ("todo", "plan", "review", "investigation", "report", "handoff")
NEXT_STATUS = {
    "draft": ("open", "in_progress", "done", "cancelled"),
    "open": ("in_progress", "blocked", "done", "cancelled"),
    "in_progress": ("open", "blocked", "done", "cancelled"),
    "blocked": ("open", "in_progress", "cancelled"),
    "done": ("open",),
    "cancelled": ("open",),
}
CLOSED = (
    *("done", "cancelled"),
    # As people type it by hand.
    *("canceled", "closed", "complete", "completed", "finished", "resolved", "solved", "fixed", "shipped", "merged"),
    *("abandoned", "dropped", "obsolete", "archived", "duplicate", "wontfix", "wont_fix", "won't_fix", "wont_do"),
)
