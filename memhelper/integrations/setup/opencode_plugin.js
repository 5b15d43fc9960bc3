// Written by 'memhelper setup opencode', which also replaces and removes this file.
// It passes OpenCode's events to 'memhelper hook', and does nothing where memhelper is not installed.
import { execFile } from "node:child_process"

const COMMAND = []
const TIMEOUT_MS = 30_000

// Gives the fields of the hook's answer, or none if it fails.
function runHook(event) {
  return new Promise((resolve) => {
    const options = { cwd: event.cwd, timeout: TIMEOUT_MS }
    const hook = execFile(COMMAND[0], COMMAND.slice(1), options, (_error, output) => {
      try {
        resolve(JSON.parse(output).hookSpecificOutput)
      } catch {
        resolve({})
      }
    })
    hook.stdin?.on("error", () => {})
    hook.stdin?.end(JSON.stringify(event))
  })
}

// Spells a call of a tool that edits files as the hook knows it.
function editOf(tool, args) {
  if (tool === "write") {
    return { tool_name: "Write", tool_input: { file_path: args.filePath, content: args.content } }
  }
  if (tool === "edit") {
    const change = { old_string: args.oldString, new_string: args.newString, replace_all: args.replaceAll }
    return { tool_name: "Edit", tool_input: { file_path: args.filePath, ...change } }
  }
  if (tool === "apply_patch") {
    return { tool_name: "apply_patch", tool_input: { command: args.patchText } }
  }
}

export const Memhelper = async ({ directory }) => {
  const started = new Set()
  const compacted = new Set()
  const subagents = new Set()
  const adviceByCall = new Map()

  const send = (name, session, fields) =>
    runHook({ hook_event_name: name, session_id: session, cwd: directory, ...fields })

  async function brief(session) {
    if (compacted.delete(session)) {
      return send("SessionStart", session, { source: "compact" })
    }
    if (started.has(session) || subagents.has(session)) {
      return {}
    }
    started.add(session)
    return send("SessionStart", session, { source: "startup" })
  }

  return {
    async "chat.message"({ sessionID }, { message, parts }) {
      const typed = parts.filter((part) => part.type === "text" && !part.synthetic)
      const prompt = typed.map((part) => part.text).join("\n")
      const answers = [await brief(sessionID), await send("UserPromptSubmit", sessionID, { prompt })]
      const text = answers.flatMap((answer) => answer.additionalContext ?? []).join("\n")
      if (text && parts.length) {
        // Parts are ordered by their ids. A synthetic one goes to the model, but does not count as the user's words.
        const id = `${parts.at(-1).id}m`
        parts.push({ id, sessionID, messageID: message.id, type: "text", synthetic: true, text })
      }
    },

    async "tool.execute.before"({ tool, sessionID, callID }, { args }) {
      const edit = editOf(tool, args)
      if (!edit) {
        return
      }
      const answer = await send("PreToolUse", sessionID, edit)
      if (answer.permissionDecision === "deny") {
        throw new Error(answer.permissionDecisionReason)
      }
      if (answer.permissionDecision === "ask") {
        throw new Error(`${answer.permissionDecisionReason} A plugin cannot ask, so leave this edit to the user.`)
      }
      if (answer.additionalContext) {
        adviceByCall.set(callID, answer.additionalContext)
      }
    },

    async "tool.execute.after"({ callID }, result) {
      if (adviceByCall.has(callID)) {
        result.output += `\n\n${adviceByCall.get(callID)}`
        adviceByCall.delete(callID)
      }
    },

    async event({ event: { type, properties } }) {
      if (type === "session.created" && properties.info.parentID) {
        subagents.add(properties.info.id)
      } else if (type === "session.compacted") {
        compacted.add(properties.sessionID)
      } else if (type === "session.idle" && started.has(properties.sessionID)) {
        await send("Stop", properties.sessionID)
      }
    },

    async dispose() {
      await Promise.all([...started].map((session) => send("SessionEnd", session)))
    },
  }
}
