
export default function (pi) {
  const briefs = new Map();
  const notes = new Map(); // what goes with the result of a call that had no objection
  let sentBack = false;

  const tell = (name, context, fields) =>
    consult(name, { cwd: context.cwd, session_id: context.sessionManager.getSessionId(), has_ui: context.hasUI, ...fields });
  const call = (event) => ({ tool_name: event.toolName, tool_input: event.input, tool_use_id: event.toolCallId });

  pi.on("input", async (event, context) => {
    if (event.source !== "extension") await tell("UserPromptSubmit", context, { prompt: event.text });
  });
  pi.on("before_agent_start", async (event, context) => {
    const id = context.sessionManager.getSessionId();
    if (!briefs.has(id)) briefs.set(id, (await tell("SessionStart", context)).text);
    if (briefs.get(id)) return { systemPrompt: `${event.systemPrompt}\n\n${briefs.get(id)}` };
  });
  pi.on("tool_call", async (event, context) => {
    const { verdict, text } = await tell("PreToolUse", context, call(event));
    if (verdict === "deny") return { block: true, reason: text };
    if (verdict === "ask" && !(await context.ui.confirm("guard-check", text))) {
      return { block: true, reason: `${text}\nThe user did not approve this call.` };
    }
    if (text && !verdict) notes.set(event.toolCallId, text);
  });
  pi.on("tool_result", async (event, context) => {
    const { text } = await tell("PostToolUse", context, { ...call(event), tool_response: { exit_code: event.isError ? 1 : 0 } });
    const added = [notes.get(event.toolCallId), text].filter(Boolean).join("\n\n");
    notes.delete(event.toolCallId);
    if (added) return { content: [...event.content, { type: "text", text: added }], structuredContent: event.structuredContent };
  });
  pi.on("agent_before_settle", async (event, context) => {
    if (event.outcome !== "completed") return;
    const { text } = await tell("Stop", context, { stop_hook_active: sentBack });
    if (!text || sentBack) return;
    sentBack = true;
    const message = { type: "custom_message", customType: "guard-check", content: text, display: true };
    return { entries: [...event.entries, message], continue: true };
  });
  pi.on("agent_settled", async () => {
    sentBack = false;
  });
}
